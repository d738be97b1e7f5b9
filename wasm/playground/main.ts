// The main thread: it loads the module, starts the Worker, forwards what the user does and shows what comes back.

import { download } from "../host/instance.ts";
import { listen, measure } from "./events.ts";
import { keepFocus, offerFocus } from "./focus.ts";
import { edited, patch } from "./patch.ts";
import { picture } from "./picture.ts";
import { describe, type Ending, type FromWorker, type Message, type ToWorker } from "./protocol.ts";
import { readRecords, watchRecords, writeRecord } from "./records.ts";

/** How long the Worker may be silent before the page offers to stop it. */
const PATIENCE_MS = 1200;

const root = document.documentElement;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let module: WebAssembly.Module;
let worker: Worker | undefined;
let serial = 0;
let lastEnding: Ending = "";
/** Whether this Worker has rendered anything. */
let shown = false;
let watchdog: ReturnType<typeof setTimeout> | undefined;

/** Posts messages to Go, and returns their serial number. */
function send(...messages: Message[]): number {
  worker?.postMessage({ serial: ++serial, messages } satisfies ToWorker);
  return serial;
}

function start(ending: Ending, cause = ""): void {
  worker?.terminate();
  worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }) => receive(data);
  worker.onerror = (event) => event instanceof ErrorEvent || fail("The Worker could not be loaded");
  root.removeAttribute("data-ready");
  const messages: Message[] = [
    ...readRecords(),
    ["calm", String(calm.matches)],
    ["address", location.href],
    ...measure(true),
    ["start", navigator.language, ending, cause],
  ];
  worker.postMessage({ start: { module, site: document.baseURI }, serial, messages } satisfies ToWorker);
  lastEnding = ending;
}

function receive({ seen, messages, crash, incomplete }: FromWorker): void {
  clearTimeout(watchdog);
  root.removeAttribute("data-busy");
  if (crash !== undefined) {
    console.error(crash);
    // A second crash before the data has loaded would repeat for ever, so Go is told to leave the store alone.
    if (!shown || incomplete) fail(crash);
    else start(lastEnding === "crashed" && !root.hasAttribute("data-ready") ? "crashed-again" : "crashed", crash);
    shown = false;
    return;
  }
  watchdog = setTimeout(() => root.setAttribute("data-busy", ""), PATIENCE_MS);
  if (messages.length === 0) return;
  shown = true;
  const restoreFocus = keepFocus();
  patch(messages.filter(([kind]) => kind === "patch") as string[][], seen);
  for (const [kind, first, second] of messages) effects[kind]?.(first as string, second as string, seen);
  restoreFocus();
  const sizes = measure();
  if (sizes.length > 0) send(...sizes);
}

const effects: Record<string, (first: string, second: string, seen: number) => void> = {
  ready() {
    root.setAttribute("data-ready", "");
    // Any sooner, and keeping the site for offline use would hold up the first reply.
    navigator.serviceWorker?.register("offline.js").catch(console.warn);
  },
  record: writeRecord,
  fault: (cause) => console.error(cause),
  go: (fragment) => location.assign(fragment),
  focus: (id) => document.getElementById(id)?.focus({ preventScroll: true }),
  "offer-focus": offerFocus,
  copy: (text) => navigator.clipboard?.writeText(text).catch(console.error),
  persist: () => navigator.storage?.persist?.(),
  title(title, language) {
    document.title = title;
    root.lang = language;
  },
  language(code) {
    const address = new URL(location.href);
    address.searchParams.set("lang", code);
    history.replaceState(null, "", address);
    send(["address", location.href]);
  },
  fill(id, value, seen) {
    const field = document.getElementById(id) as HTMLInputElement | null;
    if (field && (edited.get(field) ?? 0) <= seen) field.value = value;
  },
  download: (name, content) => save(name, new Blob([content])),
  picture: async (stage, format) => save(...(await picture(stage, format))),
};

function navigate({ oldURL, newURL }: HashChangeEvent): void {
  send(["address", newURL]);
  const path = (address: string) => new URL(address).hash.split("?")[0];
  if (path(oldURL) === path(newURL)) return;
  scrollTo(0, 0);
  document.querySelector("main")?.scrollTo(0, 0);
}

function save(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Go cannot run, so index.html has the words for this. */
function fail(cause: string): void {
  worker?.terminate();
  root.setAttribute("data-failed", "");
  (document.getElementById("failure-cause") as HTMLElement).textContent = cause;
}

try {
  const progress = document.querySelector("progress") as HTMLProgressElement;
  module = await download(new URL("./playground.wasm", import.meta.url), (fraction) => {
    progress.value = fraction;
  });
  listen(send, () => start("stopped"));
  watchRecords(send);
  addEventListener("hashchange", navigate);
  addEventListener("resize", () => send(...measure()));
  calm.onchange = () => send(["calm", String(calm.matches)]);
  start("");
} catch (error) {
  fail(describe(error));
}
