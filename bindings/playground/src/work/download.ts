import { strToU8, zipSync } from "fflate";
import { element } from "../dom";
import { projectFiles } from "../project";
import type { Subject } from "../protocol";
import type { Work } from "./work";

/** Saves a zip of one folder, and gives that folder's name. */
export function download({ title, scripts }: Work, subject: Subject): string {
  const folder = title.replace(/[^\w-]+/g, "-").replace(/^-+|-+$/g, "") || "salvo";
  const files = Object.entries(projectFiles(scripts, subject)).map(([path, text]) => [
    `${folder}/${path}`,
    strToU8(text),
  ]);
  const href = URL.createObjectURL(
    new Blob([zipSync(Object.fromEntries(files)) as BlobPart], { type: "application/zip" }),
  );
  element("a", { href, download: `${folder}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return folder;
}
