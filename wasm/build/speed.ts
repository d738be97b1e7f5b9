// Go's flags for the library and the Worker. The page does without: it must be watched, and small.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { hash } from "./tools.ts";

/** A call's line is counted from the start of the outermost function, though it be in another file. */
const FARTHEST_LINE = 400;
/** The largest function to inline, in the compiler's units. Its usual limit is 80. More gains little, and compiles slowly in V8. */
const BUDGET = 800;
const PROFILES = ".cache/wasm/profiles";

const packageOf = (name: string) => name.replace(/^([^[]*\/[^./]+)\..*/, "$1");
const isGeneric = (name: string) => name.includes("[");
const edge = (caller: string, callee: string, line: number) => `${caller}\n${callee}\n${line} 1\n`;

export const flagsForSpeed = () => ["-tags=untraced", ...inliningFlags()];

/**
 * Has Go inline the functions on a command's path into one another. In wasm a call passes its arguments through memory
 * and checks two stacks, which for most of them costs more than their work.
 *
 * Go inlines a large function only where a profile says so, by line, and so never within a call that it has inlined.
 * This writes a profile in which every line of every function in hot.txt counts. `make hot` renews that list. A name
 * that is stale or missing there costs speed and breaks nothing.
 */
function inliningFlags(): string[] {
  const hot = readFileSync("wasm/build/hot.txt", "utf8").trim().split("\n");
  const lines = Array.from({ length: 2 * FARTHEST_LINE }, (_, i) => i - FARTHEST_LINE);
  mkdirSync(PROFILES, { recursive: true });
  return [...new Set(hot.map(packageOf))].map((path) => {
    // Each package compiles its own copy of a generic function.
    const callers = hot.filter((name) => packageOf(name) === path || isGeneric(name));
    const profile = [
      "GO PREPROFILE V1\n",
      ...hot.map((callee) => edge("any", callee, 0)),
      ...callers.flatMap((caller) => lines.map((line) => edge(caller, "any", line))),
    ].join("");
    const file = resolve(PROFILES, hash(profile)); // Go's cache knows a flag's file by its name alone
    writeFileSync(file, profile);
    return `-gcflags=${path}='-pgoprofile=${file}' -d=pgoinlinecdfthreshold=100,pgoinlinebudget=${BUDGET},pgodevirtualize=0`;
  });
}
