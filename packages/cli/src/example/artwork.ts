const VASE_PATH =
  "M430 250h140c-14 40-18 78-4 116 22 58 124 104 124 244 0 104-62 176-104 210H414c-42-34-104-106-104-210 0-140 102-186 124-244 14-38 10-76-4-116z";

const renderLeaf = (x: number, y: number, rotationDegrees: number): string =>
  `<path d="M0 0c18-30 62-36 92-22C76 10 34 22 0 0z" fill="#66805f" transform="translate(${x} ${y}) rotate(${rotationDegrees})"/>`;

const VASE_SVG = `
  <linearGradient id="shade"><stop stop-color="#fff" stop-opacity=".22"/><stop offset=".45" stop-color="#fff" stop-opacity="0"/><stop offset="1" stop-color="#2b1208" stop-opacity=".3"/></linearGradient>
  <clipPath id="body"><path d="${VASE_PATH}"/></clipPath>
  <path d="M498 260c-4-60 10-110 52-160M494 260c-12-44-36-78-72-100" fill="none" stroke="#4d6348" stroke-width="6" stroke-linecap="round"/>
  ${renderLeaf(548, 102, -20)}${renderLeaf(514, 158, 8)}${renderLeaf(522, 142, -105)}${renderLeaf(426, 163, -150)}${renderLeaf(462, 196, 176)}
  <g clip-path="url(#body)">
    <rect width="1000" height="1000" fill="#c8693f"/>
    <path d="M300 240h400v300c-70 44-120-20-200 14s-130 30-200-4z" fill="#ecdfcb"/>
    <path d="M300 660q200 50 400 0M300 692q200 50 400 0" fill="none" stroke="#ecdfcb" stroke-width="5"/>
    <rect x="310" width="380" height="1000" fill="url(#shade)"/>
  </g>`;

const renderRipple = (_: unknown, index: number): string =>
  `<circle cx="500" cy="1000" r="${860 - index * 110}" fill="${index % 2 ? "#e9e4d4" : "#7d9474"}"/>`;

const SVG_BY_NAME = {
  /** Has a transparent background, so the agent can make it white without an image model. */
  vase: VASE_SVG,
  scene: `
    <rect width="1000" height="1000" fill="#e6d3bb"/>
    <path d="M210 780V400a290 290 0 0 1 580 0v380z" fill="#31475e"/>
    <circle cx="668" cy="330" r="52" fill="#f1c87a"/>
    <rect y="760" width="1000" height="240" fill="#d3b896"/>
    <ellipse cx="560" cy="822" rx="190" ry="20" fill="#6b4a2b" opacity=".25"/>${VASE_SVG}`,
  dunes: `
    <rect width="1000" height="1000" fill="#f3dfc4"/><circle cx="680" cy="330" r="140" fill="#e8a552"/>
    <path d="M0 600q250-200 520-30t480-40v470H0z" fill="#d88a5b"/>
    <path d="M0 760q300 60 520-60t480 40v260H0z" fill="#b4552f"/>
    <path d="M0 860q260-80 560 30t440 0v110H0z" fill="#6f3420"/>`,
  ripples: `<rect width="1000" height="1000" fill="#e9e4d4"/>${Array.from({ length: 7 }, renderRipple).join("")}`,
  tiles: `
    <rect width="1000" height="1000" fill="#31475e"/>
    <path d="M0 500A500 500 0 0 1 500 0v500zM1000 500a500 500 0 0 1-500 500V500z" fill="#ecdfcb"/>
    <circle cx="750" cy="250" r="150" fill="#f1c87a"/><circle cx="250" cy="750" r="150" fill="#c8693f"/>`,
};

type ArtworkName = keyof typeof SVG_BY_NAME;

/** Renders the example image `name`, and returns it as a PNG data URL. */
export async function renderArtwork(name: ArtworkName): Promise<string> {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="1000">${SVG_BY_NAME[name]}</svg>`;
  const { default: sharp } = await import("sharp");
  const png = await sharp(Buffer.from(svg)).png().toBuffer();
  return `data:image/png;base64,${png.toString("base64")}`;
}
