// Builds dist/site from index.html. Whatever it refers to, directly or through `new URL("./file", import.meta.url)`
// in a script, is compiled into assets/ under a name that holds its hash, and the reference is rewritten.
// The folders in static/ hold files that the page fetches by name, and are copied as they are.

import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, relative } from "node:path";
import { build, type Plugin } from "esbuild";
import { playgroundModule } from "./playground.ts";
import { emptyDirectory, hash } from "./tools.ts";

export const SITE = "dist/site";

const PAGE_REFERENCE = /(?<=\b(?:src|href)=")(?:\.\/)?((?:static|wasm)\/[^"#]+)/g;
const SCRIPT_REFERENCE = /(?<=new URL\(\s*")(\.[^"]+)(?=",\s*import\.meta\.url)/g;

export async function buildSite(): Promise<void> {
  emptyDirectory(SITE);
  emptyDirectory(`${SITE}/assets`);
  const page = await rewrite("index.html", PAGE_REFERENCE, "assets/");
  writeFileSync(`${SITE}/index.html`, page);
  for (const entry of readdirSync("static", { withFileTypes: true })) {
    if (entry.isDirectory()) cpSync(`static/${entry.name}`, `${SITE}/static/${entry.name}`, { recursive: true });
  }
  await writeServiceWorker();
}

/** The service worker keeps one name, beside the page, because its place decides which URLs it serves. */
async function writeServiceWorker(): Promise<void> {
  const read = (path: string) => readFileSync(join(SITE, path));
  const paths = readdirSync(SITE, { recursive: true, encoding: "utf8" }).sort();
  const files = paths.filter((path) => statSync(join(SITE, path)).isFile());
  const release = hash(Buffer.concat(files.map(read)));

  const isText = (path: string) => path.endsWith(".md");
  const texts = JSON.stringify(files.filter(isText).map((path) => [path, String(read(path))]));
  const textsPath = `assets/texts-${hash(texts)}.json`;
  writeFileSync(join(SITE, textsPath), texts);

  const urls = files.filter((path) => !isText(path)).map((path) => (path === "index.html" ? "./" : path));
  const constants = { RELEASE: JSON.stringify(release), FILES: JSON.stringify(urls), TEXTS: JSON.stringify(textsPath) };
  writeFileSync(`${SITE}/offline.js`, await bundle("wasm/playground/offline.ts", constants));
}

/** Returns the text of `file` with each reference replaced by `prefix` and the asset's name. */
async function rewrite(file: string, reference: RegExp, prefix: string): Promise<string> {
  const text = readFileSync(file, "utf8");
  const names: string[] = [];
  for (const [path] of text.matchAll(reference)) names.push(await asset(relative(".", join(dirname(file), path))));
  return text.replace(reference, () => prefix + names.shift());
}

const assets = new Map<string, Promise<string>>();

function asset(source: string): Promise<string> {
  const name = assets.get(source) ?? writeAsset(source);
  assets.set(source, name);
  return name;
}

async function writeAsset(source: string): Promise<string> {
  const extension = extname(source);
  const contents = await compile(source);
  const name = `${basename(source, extension)}-${hash(contents)}${extension === ".ts" ? ".js" : extension}`;
  writeFileSync(`${SITE}/assets/${name}`, contents);
  return extension === ".wasm" ? `${name}#bytes=${contents.length}` : name;
}

async function compile(source: string): Promise<Uint8Array> {
  switch (extname(source)) {
    case ".wasm":
      return playgroundModule(basename(source));
    case ".ts":
    case ".css":
      return bundle(source);
    default:
      return readFileSync(source);
  }
}

const scriptReferences: Plugin = {
  name: "script-references",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => ({
      contents: await rewrite(path, SCRIPT_REFERENCE, "./"),
      loader: "ts",
    }));
  },
};

async function bundle(source: string, define: Record<string, string> = {}): Promise<Uint8Array> {
  const { outputFiles } = await build({
    entryPoints: [source],
    bundle: true,
    minify: true,
    define,
    format: "esm",
    target: ["es2022", "chrome111", "firefox115", "safari16.4"],
    loader: { ".svg": "dataurl" },
    plugins: [scriptReferences],
    write: false,
  });
  return Buffer.concat(outputFiles.map((file) => file.contents));
}
