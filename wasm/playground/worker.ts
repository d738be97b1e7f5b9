// Runs all of the Go program, and gives it the clock, timers, the site's files and the store.

import type { FileExport } from "../host/files.ts";
import { Instance } from "../host/instance.ts";
import { Keeper } from "./keeper.ts";
import { decode, describe, encode, type FromWorker, type Message, type ToWorker } from "./protocol.ts";

const HEARTBEAT_MS = 250;

let go: Instance<"turn" | FileExport> | undefined;
let keeper: Keeper;
let site = "";
let inbox: Message[] = [];
let received = 0;
let seen = 0;
let incomplete = false;
let timer: ReturnType<typeof setTimeout> | undefined;

const post = (messages: Message[], crash?: string) =>
  postMessage({ seen, messages, crash, incomplete } satisfies FromWorker);

// A timer would wait 4 ms between the slices of a long job. This lets other tasks in and then goes straight on.
const nextTask = new MessageChannel();
let nextTaskPending = false;
nextTask.port1.onmessage = () => {
  nextTaskPending = false;
  turn();
};

function wake(delay: number): void {
  if (delay > 0) timer = setTimeout(turn, delay);
  else if (!nextTaskPending) {
    nextTaskPending = true;
    nextTask.port2.postMessage(undefined);
  }
}

function tell(...message: Message): void {
  inbox.push(message);
  turn();
}

function answer(ticket: string, work: Promise<Message[number][]>): void {
  work.then(
    (fields) => tell("answer", ticket, "", ...fields),
    (error) => tell("answer", ticket, describe(error)),
  );
}

async function fetchFile(path: string): Promise<[Uint8Array<ArrayBuffer>]> {
  const response = await fetch(new URL(path, site));
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return [new Uint8Array(await response.arrayBuffer())];
}

/** Go is in the middle of a call and cannot wait, so this blocks. The service worker has usually kept the file by now. */
function loadRest(): WebAssembly.Module {
  incomplete = true;
  const url = new URL("./rest.wasm", import.meta.url);
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`Cannot load ${url.pathname}: HTTP ${request.status}`);
  const module = new WebAssembly.Module(request.response);
  incomplete = false;
  return module;
}

const effects: Record<string, (first: string, second: string) => void> = {
  wake: (delay) => wake(Number(delay)),
  fetch: (ticket, path) => answer(ticket, fetchFile(path)),
  "store-open": () => keeper.open(),
  "take-over": () => keeper.takeOver(),
  "store-salvage": (ticket) => answer(ticket, keeper.salvage()),
  "store-erase": (ticket) => answer(ticket, keeper.erase()),
};

function turn(): void {
  if (!go) return;
  clearTimeout(timer);
  const input = encode(inbox);
  inbox = [];
  seen = received;
  const forMainThread: Message[] = [];
  for (const message of decode(go.call("turn", input, Date.now()))) {
    const [kind, first, second] = message;
    if (effects[kind]) effects[kind](first as string, second as string);
    else forMainThread.push(message);
  }
  if (forMainThread.length > 0) post(forMainThread);
  keeper.flush();
}

self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
  inbox = inbox.concat(data.messages);
  received = data.serial;
  if (data.start) {
    site = data.start.site;
    go = await Instance.start(data.start.module, {}, loadRest);
    keeper = new Keeper(go, tell);
    setInterval(() => post([]), HEARTBEAT_MS);
  }
  turn();
};

// After a trap Go's state cannot be trusted. Nothing more of it is stored, and the main thread starts a new Worker.
function crash(event: Event, error: unknown): void {
  event.preventDefault();
  go = undefined;
  post([], describe(error));
  close();
}
addEventListener("error", (event) => crash(event, event.error));
addEventListener("unhandledrejection", (event) => crash(event, event.reason));
