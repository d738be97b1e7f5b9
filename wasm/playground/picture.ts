// Makes a file of the picture on a stage. The page's style sheets do not go with it, so each element is given its looks.

const SVG = "http://www.w3.org/2000/svg";
const MARGIN = 16;
const PNG_SCALE = 2;

/** An element inherits these, so it needs only those in which it differs from its parent. */
const INHERITED = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
];

/** Returns the name and content of the file. `format` is "svg" or "png". */
export async function picture(stage: string, format: string): Promise<[name: string, content: Blob]> {
  const shown = document.querySelector(`#${stage}-canvas svg`) as SVGSVGElement;
  const svg = standAlone(shown, document.querySelector(`#${stage}-caption`)?.textContent ?? "");
  const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  return [`redglass-${shown.dataset.view}.${format}`, format === "png" ? await rasterize(file) : file];
}

function standAlone(shown: SVGSVGElement, caption: string): Element {
  for (const animation of shown.getAnimations({ subtree: true })) animation.finish();
  const width = shown.viewBox.baseVal.width + 2 * MARGIN;
  const height = shown.viewBox.baseVal.height + 2 * MARGIN;
  const background = getComputedStyle(shown.closest(".panel") ?? document.documentElement).backgroundColor;
  const svg = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
  const shapes = styled(shown.firstElementChild as Element);
  shapes.setAttribute("transform", `translate(${MARGIN} ${MARGIN})`);
  Object.assign((shapes as SVGElement).style, { fontVariantLigatures: "none", whiteSpace: "pre" });
  const title = Object.assign(element("title", {}), { textContent: caption });
  svg.append(title, element("rect", { width, height, fill: background }), shapes);
  return svg;
}

function element(name: string, attributes: Record<string, string | number>): Element {
  const made = document.createElementNS(SVG, name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, String(value));
  return made;
}

function styled(original: Element, inherited?: CSSStyleDeclaration): Element {
  const copy = original.cloneNode() as Element;
  const style = getComputedStyle(original);
  copy.removeAttribute("class");
  for (const property of INHERITED) {
    const value = style.getPropertyValue(property);
    if (value !== inherited?.getPropertyValue(property)) copy.setAttribute(property, portable(value));
  }
  for (const child of original.childNodes)
    copy.append(child instanceof Element ? styled(child, style) : child.cloneNode());
  return copy;
}

/** A mixed colour is computed as color(srgb …), which drawing programs do not read. */
function portable(value: string): string {
  return value.replace(/^color\(srgb (\S+) (\S+) (\S+)\)$/, (_, ...parts: string[]) => {
    return `rgb(${parts.slice(0, 3).map((part) => Math.round(Number(part) * 255))})`;
  });
}

async function rasterize(svg: Blob): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
