// Moves the stage's shapes from where they stood to where a patch has put them.

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const EASING = "cubic-bezier(0.4, 0, 0.2, 1)";
const DEFAULT_MS = 450;
/** A move shorter than this is one frame of a longer one, which easing or fading would make stutter. */
const CONTINUOUS_MS = 100;

/** Collects the changes of one round of patches, and then plays them together. */
export class Motion {
  readonly #moves: [shape: Element, from: string][] = [];
  readonly #arrivals: Element[] = [];
  /** A shape that is still on its way turns from where it is. Asking in mid-patch would force a layout each time. */
  readonly #underWay = new Map<Element, string>();

  constructor() {
    for (const { effect } of document.getAnimations()) {
      const target = (effect as KeyframeEffect).target;
      if (target?.classList.contains("shape")) this.#underWay.set(target, getComputedStyle(target).transform);
    }
  }

  /** Call before `now` is made to look like `next`. */
  note(now: Element, next: Element): void {
    const from = now.getAttribute("transform");
    if (from && from !== next.getAttribute("transform") && now.classList.contains("shape")) {
      this.#moves.push([now, this.#underWay.get(now) ?? toCss(from)]);
    }
  }

  arrived(node: Node): void {
    if (node instanceof SVGElement && node.classList.contains("shape")) this.#arrivals.push(node);
  }

  play(): void {
    if (calm.matches) return;
    for (const [shape, from] of this.#moves) {
      const to = toCss(shape.getAttribute("transform") as string);
      const duration = pace(shape);
      shape.animate({ transform: [from, to] }, { duration, easing: duration < CONTINUOUS_MS ? "linear" : EASING });
    }
    for (const shape of this.#arrivals) {
      const duration = pace(shape);
      if (duration >= CONTINUOUS_MS) shape.animate({ opacity: [0, 1] }, { duration, easing: "ease-out" });
    }
  }
}

/** The nearest data-pace attribute says how long a move takes, in milliseconds. */
function pace(shape: Element): number {
  return Number(shape.closest("[data-pace]")?.getAttribute("data-pace") ?? DEFAULT_MS);
}

function toCss(transform: string): string {
  return transform.replace(/\((\S+) (\S+)\)/, "($1px, $2px)");
}
