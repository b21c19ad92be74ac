import type { Scripts, Subject } from "../protocol";

/** All that a link holds. The first script is the one that is opened. */
export interface Work {
  title: string;
  scripts: Scripts;
  subject?: Subject;
}

const MAX_SCRIPTS = 100;
// No dots but the last, so that no path leaves the folder of a download.
const PATH = /^[\w-]{1,60}(\/[\w-]{1,60}){0,5}\.lua$/;

function isSubject(value: Partial<Subject> | undefined): value is Subject {
  const isKind = ["weapon", "pattern", "projectile", "scene"].includes(value?.kind as string);
  return isKind && typeof value?.name === "string" && Number.isInteger(value.mode);
}

/** Throws unless the text is a work. */
export function parseWork(json: string): Work {
  const { title, scripts, subject } = JSON.parse(json);
  const entries = Object.entries(scripts);
  if (typeof title !== "string" || entries.length === 0 || entries.length > MAX_SCRIPTS)
    throw new Error("it is no work");
  if (!entries.every(([path, text]) => PATH.test(path) && typeof text === "string"))
    throw new Error("a script is malformed");
  return { title: title.slice(0, 80), scripts, subject: isSubject(subject) ? subject : undefined };
}
