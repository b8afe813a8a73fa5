/**
 * Creates a `fetch` for browsers that reports upload progress, using `XMLHttpRequest`.
 *
 * @param onProgress Receives the fraction of the request body that has been sent, from 0 to 1.
 */
export function progressFetch(onProgress: (fraction: number) => void): typeof fetch {
  return (url, { method = "GET", headers, body, signal } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const request = new XMLHttpRequest();
      const onAbort = (): void => request.abort();
      request.open(method, String(url));
      request.responseType = "blob";
      for (const [name, value] of new Headers(headers)) request.setRequestHeader(name, value);
      request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
      request.onloadend = () => {
        signal?.removeEventListener("abort", onAbort);
        const { status, response } = request;
        if (!status)
          return reject(new TypeError("The upload failed before a response was received."));
        const readHeader = (name: string): [string, string] => [
          name,
          request.getResponseHeader(name) ?? "",
        ];
        resolve(
          new Response(response, {
            status,
            headers: ["content-type", "retry-after"].map(readHeader),
          }),
        );
      };
      signal?.addEventListener("abort", onAbort);
      request.send(body as XMLHttpRequestBodyInit);
    });
}
