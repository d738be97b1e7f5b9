// Retakes docs/playground.webp: Chromium films the built site while this script uses it, and ffmpeg encodes the film.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launch, tool } from "../support/browser.mjs";
import { scratchDirectory, serve, Tab } from "./harness.mjs";

const OUTPUT = fileURLToPath(new URL("../../docs/playground.webp", import.meta.url));
const VIEWPORT = { width: 1300, height: 780 };
const FRAMES_PER_SECOND = 10;
const KEYSTROKE_MS = 35;
const REST_MS = 900;

/** Types a command, and waits until the stage has played it. */
async function type(tab, command) {
  await tab.repliesTo(1, () => tab.input.pressSequentially(`${command}\n`, { delay: KEYSTROKE_MS }));
  await tab.button("Play").waitFor();
  await tab.page.waitForTimeout(REST_MS);
}

async function prepare(tab) {
  await tab.button(/^Speed/).click();
  await tab.runAll(["CONFIG SET hash-max-listpack-entries 3", "HSET cart apple 3 bread 1 cheese 2"]);
  await tab.button("Play").waitFor();
  await tab.page.mouse.move(0, 0);
}

async function perform(tab) {
  await type(tab, "HSET cart dates 12");
  await type(tab, "HSET cart eggs 6");
  await type(tab, "HGET cart eggs");
  await type(tab, "ZADD sample:board 48 fox");
  await tab.page.getByRole("link", { name: "Kill the master" }).click();
  await tab.page.mouse.move(0, 0);
  await tab.caption.filter({ hasText: /^A leader is elected/ }).waitFor({ timeout: 120_000 });
  await tab.page.waitForTimeout(3 * REST_MS);
}

/** Saves each picture that the page paints during `action`, and returns the path of a playlist of them. */
async function film(page, action) {
  const directory = scratchDirectory();
  const times = [];
  const session = await page.context().newCDPSession(page);
  session.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
    writeFileSync(join(directory, `${metadata.timestamp}.png`), data, "base64");
    times.push(metadata.timestamp);
    session.send("Page.screencastFrameAck", { sessionId }).catch(() => {}); // the film may have ended
  });
  await session.send("Page.startScreencast", { format: "png" });
  await action();
  await session.send("Page.stopScreencast");
  times.sort((a, b) => a - b); // pictures are encoded in parallel, and may overtake one another
  const seconds = (i) => (times[i + 1] ?? Date.now() / 1000) - times[i];
  const entries = times.map((time, i) => `file ${time}.png\nduration ${seconds(i).toFixed(4)}\n`);
  const playlist = join(directory, "film.ffconcat");
  writeFileSync(playlist, `ffconcat version 1.0\n${entries.join("")}`);
  return playlist;
}

/** One palette and no dithering, so that a frame holds only the pixels that have changed. */
function encode(playlist) {
  const filters = [
    `fps=${FRAMES_PER_SECOND},mpdecimate=hi=0:lo=0,split[film][sample]`,
    "[sample]palettegen=max_colors=160[palette]",
    "[film][palette]paletteuse=dither=none,format=bgra",
  ];
  const input = ["-loglevel", "error", "-i", playlist];
  const output = ["-fps_mode", "vfr", "-c:v", "libwebp_anim", "-lossless", "1", "-loop", "0", "-y", OUTPUT];
  execFileSync(tool("ffmpeg"), [...input, "-lavfi", filters.join(";"), ...output], { stdio: "inherit" });
}

const [site, browser] = await Promise.all([serve(), launch()]);
try {
  const tab = new Tab(await browser.newPage({ viewport: VIEWPORT, locale: "en-US" }));
  await tab.page.goto(site.url);
  await tab.ready();
  await prepare(tab);
  encode(await film(tab.page, () => perform(tab)));
} finally {
  await browser.close();
  site.close();
}
