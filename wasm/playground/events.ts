// Forwards DOM events to the handlers that Go names in data-on-* attributes.

import { droppedFiles, readFiles } from "./files.ts";
import { edited, follow } from "./patch.ts";
import type { Message } from "./protocol.ts";

type Send = (...messages: Message[]) => number;
type Field = HTMLInputElement | HTMLTextAreaElement;

const COMPOSING = 229;

export function listen(send: Send, stop: () => void): void {
  const closest = (event: Event, selector: string) =>
    event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
  const forward = (kind: string, element: Element, value = "", key = "") =>
    send(["event", kind, element.getAttribute(`data-on-${kind}`) ?? "", value, key]);

  /** Sends a field's text as a key press. A prompt is emptied at once, so that the user can type on. */
  const press = (element: HTMLElement, key: string) => {
    const serial = forward("key", element, (element as Field).value, key);
    if (key === "Enter" && element.hasAttribute("data-prompt")) {
      (element as Field).value = "";
      edited.set(element, serial);
      follow();
    }
  };

  addEventListener("click", (event) => {
    if (closest(event, "[data-stop]")) return stop();
    const element = closest(event, "[data-on-click]");
    if (element) {
      // On a phone, what a menu changes may be off the screen.
      const changed = closest(event, "[data-reveals]")?.dataset.reveals;
      if (changed) document.querySelector(changed)?.scrollIntoView({ block: "nearest" });
      return forward("click", element);
    }
    const area = closest(event, "[data-focus]");
    if (area && !closest(event, "a, button, input, select") && getSelection()?.isCollapsed) {
      document.getElementById(area.dataset.focus as string)?.focus({ preventScroll: true });
    }
  });

  addEventListener("input", (event) => {
    const field = closest(event, "[data-on-input]") as HTMLInputElement | null;
    if (!field) return;
    edited.set(field, forward("input", field, field.type === "checkbox" ? String(field.checked) : field.value));
  });

  // A paste of several lines runs at once, as it does in a terminal. It is never laid out, so it may be long.
  addEventListener("paste", (event) => {
    const field = closest(event, "[data-prompt]") as HTMLTextAreaElement | null;
    const text = event.clipboardData?.getData("text") ?? "";
    if (!field || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    field.setRangeText(text);
    forward("input", field);
    press(field, "Enter");
  });

  addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    const target = event.target as Field;
    const element = closest(event, "[data-on-key]");
    const key = keyName(event);
    if (element?.dataset.keys?.split(" ").includes(key) && !belongsToField(key, target, element)) {
      event.preventDefault();
      press(element, key);
    } else if ((key === "Enter" || key === "Space") && target.matches("[data-on-click][tabindex]:not(button, a)")) {
      event.preventDefault();
      forward("click", target);
    }
  });

  addEventListener("cancel", ({ target }) => target instanceof HTMLDialogElement && forward("close", target), true);

  const sendFiles = async (element: HTMLElement, files: Promise<File[]> | File[]) =>
    send(["event", "files", element.dataset.onFiles as string, ...(await readFiles(files))]);
  addEventListener("change", (event) => {
    const input = closest(event, "input[data-on-files]") as HTMLInputElement | null;
    if (!input?.files?.length) return;
    sendFiles(input, [...input.files]);
    input.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the page to show the file
      const zone = closest(event, "[data-on-files]:not(input)");
      document.documentElement.toggleAttribute("data-dragging", zone !== null && type === "dragover");
      if (zone && type === "drop") sendFiles(zone, droppedFiles(event.dataTransfer));
    });
  }
}

function keyName({ key, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent): string {
  const modifiers = [ctrlKey && "Ctrl", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift"];
  return [...modifiers.filter(Boolean), key === " " ? "Space" : key].join("+");
}

/** Whether the focused control needs the key for itself, although `listener` asks for it. */
function belongsToField(key: string, target: Field, listener: Element): boolean {
  if (target !== listener) return target.matches(key.startsWith("Arrow") ? "input, select, textarea" : "*");
  if (!target.hasAttribute("data-prompt")) return false;
  const { value, selectionStart: start, selectionEnd: end } = target;
  switch (key) {
    case "Tab":
      return value === "";
    case "Ctrl+c":
      return start !== end || getSelection()?.isCollapsed === false;
    case "ArrowUp":
      return value.slice(0, start ?? 0).includes("\n");
    case "ArrowDown":
      return value.slice(end ?? 0).includes("\n");
    default:
      return false;
  }
}

const sizes = new Map<string, string>();

/** Returns a message for each data-measure element whose size Go does not know yet. */
export function measure(again = false): Message[] {
  if (again) sizes.clear();
  return [...document.querySelectorAll<HTMLElement>("[data-measure]")].flatMap((element): Message[] => {
    const name = element.dataset.measure as string;
    const size = [String(element.offsetWidth), String(element.offsetHeight)];
    if (element.offsetWidth === 0 || sizes.get(name) === size.join()) return [];
    sizes.set(name, size.join());
    return [["size", name, ...size]];
  });
}
