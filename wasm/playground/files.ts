// Reads the files that a user picks or drops.

import type { Message } from "./protocol.ts";

/** page.MaxFileBytes and page.MaxFiles. They are applied here, before anything is read. */
const MAX_BYTES = 256 * 1024 * 1024;
const MAX_FILES = 256;

/** Returns the fields of a files event: what went wrong or "", a blank key, then each file's name and content. */
export async function readFiles(found: Promise<File[]> | File[]): Promise<Message[number][]> {
  try {
    const files = await found;
    if (files.length > MAX_FILES || files.reduce((sum, file) => sum + file.size, 0) > MAX_BYTES) return ["too-large"];
    const read = files.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]);
    return ["", "", ...(await Promise.all(read)).flat()];
  } catch {
    return ["unreadable"];
  }
}

/** Lists what was dropped, with each folder replaced by the files in it. */
export async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  // The items are only there during the event, so they are all taken before the first await.
  const queue = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files: File[] = [];
  for (const entry of queue) {
    if (files.length > MAX_FILES) break;
    if (entry instanceof File) files.push(entry);
    else if (entry?.isFile)
      files.push(await new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle)));
    else if (entry) {
      const reader = (entry as FileSystemDirectoryEntry).createReader();
      const next = () => new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
      for (let batch = await next(); batch.length > 0; batch = await next()) queue.push(...batch);
    }
  }
  return files;
}
