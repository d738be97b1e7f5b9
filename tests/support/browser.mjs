// Starts Chromium.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Returns the path of a program that .ci/tool finds or installs. */
export const tool = (name) =>
  execFileSync(new URL("../../.ci/tool", import.meta.url).pathname, [name], {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  }).trim();

const options = () => ({
  executablePath: tool("chromium"),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

/** Starts a browser whose contexts forget everything. */
export const launch = () => chromium.launch(options());

/** Starts a browser that keeps its storage in `directory`, and returns its one context. */
export const launchWithProfile = (directory, contextOptions) =>
  chromium.launchPersistentContext(directory, { ...options(), ...contextOptions });
