// The user's own works, in the browser's storage. Each has a key of its own, so opening one never touches another.
import { parseWork, type Work } from "./work";

const PREFIX = "salvo.work.";
const LAST_OPENED = "salvo.opened";

/** What this tab last read or wrote under each key. */
const seen = new Map<string, string>();

/** A browser may forbid storage altogether, which counts as an empty one. */
function stored(key: string, storage = () => localStorage): string | undefined {
  try {
    return storage().getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function peek(key: string): Work | undefined {
  try {
    return parseWork(stored(key) ?? "");
  } catch {
    return undefined;
  }
}

export const isKey = (name: string) => name.startsWith(PREFIX);

export function read(key: string): Work | undefined {
  seen.set(key, stored(key) ?? "");
  return peek(key);
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage).filter(isKey);
  } catch {
    return [];
  }
}

/** Newest first. */
export function list(): { key: string; label: string }[] {
  return storedKeys()
    .sort()
    .reverse()
    .flatMap((key) => {
      const begun = new Date(Number.parseInt(key.slice(PREFIX.length), 10));
      const work = peek(key);
      return work
        ? [
            {
              key,
              label: `${work.title}, ${begun.toLocaleString(undefined, { dateStyle: "short", timeStyle: "medium" })}`,
            },
          ]
        : [];
    });
}

/** Gives the key that it went under, which is a new one if another tab has changed the old. It throws if storage fails. */
export function write(key: string | undefined, work: Work): string {
  const isMine = key !== undefined && stored(key) === seen.get(key);
  const place = isMine ? key : `${PREFIX}${Date.now()}.${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  const json = JSON.stringify(work);
  localStorage.setItem(place, json);
  seen.set(place, json);
  return place;
}

export function remove(key: string): void {
  localStorage.removeItem(key);
}

/** A key or an example's path: this tab's own after a refresh, and otherwise any tab's. */
export function lastOpened(): string | undefined {
  return stored(LAST_OPENED, () => sessionStorage) ?? stored(LAST_OPENED);
}

export function rememberOpened(name: string): void {
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(LAST_OPENED, name);
  } catch {
    // The user hears of it when there is work to lose, from write.
  }
}
