// Keeps a keyboard user's place when the control that they pressed leaves the page.

/** Holds the focus for a control that is gone. It is not a control itself, so a second Enter does nothing. */
let standIn: HTMLElement | undefined;

/** Call it before changing the page, and call its result after. */
export function keepFocus(): () => void {
  const around: HTMLElement[] = [];
  const focused = document.activeElement;
  if (focused?.matches(":focus-visible"))
    for (let at = focused.parentElement; at; at = at.parentElement) around.push(at);
  const held = focused === standIn ? standIn : undefined;
  return () => {
    if (held?.isConnected) held.tabIndex = -1; // patching took the attribute away
    if (document.activeElement !== document.body) return;
    standIn = [held, ...around].find(
      (element) => element instanceof HTMLElement && element.getClientRects().length > 0,
    );
    if (!standIn) return;
    standIn.tabIndex = Math.max(standIn.tabIndex, -1);
    standIn.focus({ preventScroll: true });
  };
}

/** Takes the focus only from nobody. On a touch screen it would bring up the keyboard. */
export function offerFocus(id: string): void {
  const free = [document.body, standIn].includes(document.activeElement as HTMLElement);
  if (free && matchMedia("(pointer: fine)").matches) document.getElementById(id)?.focus({ preventScroll: true });
}
