// Puts Go's HTML into the page, keeping what the browser owns: focus, typed text, scroll positions, open dialogs.

import morphdom from "morphdom";
import { Motion } from "./motion.ts";

/** The serial number of the last input sent from each field. */
export const edited = new WeakMap<Element, number>();

const NEAR_BOTTOM_PX = 40;

const followers = () => [...document.querySelectorAll("[data-follow]")];

/** Scrolls logs to their end. */
export function follow(logs = followers()): void {
  for (const log of logs) log.scrollTop = log.scrollHeight;
}

/** Applies patches, each a kind, a region's id and its HTML. Go had seen the user's input up to `seen`. */
export function patch(patches: string[][], seen: number): void {
  const scrolledUp = followers().filter((log) => log.scrollHeight - log.scrollTop - log.clientHeight > NEAR_BOTTOM_PX);
  const motion = new Motion();
  for (const [, id, html] of patches) {
    const region = document.getElementById(id as string);
    if (!region) continue;
    const wanted = document.createElement("div");
    wanted.innerHTML = html as string;
    morphdom(region, wanted, {
      childrenOnly: true,
      onBeforeElUpdated(now, next) {
        if (now.hasAttribute("data-region") || (!isControl(now) && now.isEqualNode(next))) return false;
        motion.note(now, next);
        if (now.matches("dialog, details")) next.toggleAttribute("open", now.hasAttribute("open"));
        if (!ownsValue(now, seen)) return true;
        for (const { name } of [...now.attributes]) if (!next.hasAttribute(name)) now.removeAttribute(name);
        for (const { name, value } of next.attributes) if (name !== "value") now.setAttribute(name, value);
        return false;
      },
      onBeforeNodeDiscarded(node) {
        if (node instanceof HTMLDialogElement) node.close(); // this hands the focus back
        return true;
      },
      onNodeAdded(node) {
        if (node instanceof HTMLDialogElement) queueMicrotask(() => node.showModal());
        motion.arrived(node);
        return node;
      },
    });
  }
  motion.play();
  follow(followers().filter((log) => !scrolledUp.includes(log)));
}

/** A control's state is not in its attributes, so equal HTML does not make it up to date. Nor does it for a form. */
function isControl(element: Element): boolean {
  return (
    element instanceof HTMLElement && (element.matches("input, select") || !!element.querySelector("input, select"))
  );
}

function ownsValue(element: Element, seen: number): boolean {
  if (element.hasAttribute("data-prompt") || (edited.get(element) ?? 0) > seen) return true;
  const isText = "textarea, input:not([type=range], [type=checkbox], [type=radio])";
  return element === document.activeElement && element.matches(isText);
}
