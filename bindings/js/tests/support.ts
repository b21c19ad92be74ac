// What the tests of the package and of the playground share.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { type Browser, chromium, type Page } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../../..");
export const BUILD = process.env.SALVO_BUILD ?? join(ROOT, "build");

export const readText = (path: string) => readFileSync(join(ROOT, path), "utf8");

/** The scripts and meshes under these folders of the repository, for an engine's `files`. */
export function scriptsUnder(...folders: string[]): Record<string, string> {
  const paths = folders
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => /\.(lua|obj)$/.test(entry.name))
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)));
  return Object.fromEntries(paths.map((path) => [path, readText(path)]));
}

export function startBrowser(...flags: string[]): Promise<Browser> {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath)
    throw new Error("put chromium on the PATH, or set CHROMIUM; `make setup check-web` installs it");
  const offline = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ];
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--enable-unsafe-swiftshader", ...offline, ...flags],
  });
}

/** Collects what a user should never see: an error in the console, or a request to another host. */
export function watchForFaults(page: Page, site: string): string[] {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(site))
      faults.push(`asked for ${request.url()}`);
  });
  return faults;
}
