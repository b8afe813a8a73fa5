/** Fetches the events, the members and the content of every revision of `canvas`. */
export async function fetchFullHistory(canvas) {
  const events = await canvas.events();
  const revisions = [];
  for (const { canvasRevision } of events)
    if (canvasRevision) revisions.push((await canvas.get(`?revision=${canvasRevision}`)).data);
  return { events, revisions, members: (await canvas.get("/members")).data };
}

export async function fetchAssetText(server, path, token) {
  const response = await fetch(server.url + path, {
    headers: { authorization: `Bearer ${token}` },
  });
  return response.text();
}
