import { byId, element, setText } from "./dom";
import { download } from "./work/download";
import { example, FIRST_EXAMPLE, GALLERY, titleOf } from "./work/gallery";
import { LINK_PREFIX, linkTo, workIn } from "./work/link";
import * as shelf from "./work/shelf";
import type { Work } from "./work/work";

const notify = (text: string) => setText(byId("notice", HTMLElement), text);

/** Which work is open, and the ways in and out: the gallery, links, downloads and the browser's storage. */
export class Desk {
  work: Work = { title: "", scripts: {} };
  /** A key on the shelf or an example's path. A link has neither until it is edited. */
  #name?: string;
  #isUnsaved = false;
  readonly #gallery = byId("gallery", HTMLSelectElement);
  readonly #link = byId("link", HTMLInputElement);

  constructor(private readonly onOpen: () => void) {
    this.#gallery.onchange = () => (this.#mayLeave() ? this.#openNamed(this.#gallery.value) : this.#list());
    byId("share", HTMLElement).onclick = () => this.#share().catch((error: Error) => notify(error.message));
    byId("download", HTMLElement).onclick = () => this.#download();
    byId("delete", HTMLElement).onclick = () => this.#delete();
    addEventListener(
      "hashchange",
      () => location.hash.startsWith(LINK_PREFIX) && this.#mayLeave() && this.start(),
    );
    addEventListener("storage", () => this.#list());
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
  }

  #mayLeave(): boolean {
    return !this.#isUnsaved || confirm("This work could not be saved in the browser. Leave it, and lose it?");
  }

  async start(): Promise<void> {
    const isLink = location.hash.startsWith(LINK_PREFIX);
    const linked = isLink ? await workIn(location.hash).catch(() => undefined) : undefined;
    if (linked) return this.#open(linked, undefined);
    this.#openNamed(shelf.lastOpened() ?? FIRST_EXAMPLE);
    if (isLink) notify("That link is damaged or cut short, so it was not opened. Ask for it again.");
  }

  #openNamed(name: string): void {
    const work = shelf.isKey(name) ? shelf.read(name) : example(name);
    if (work) this.#open(work, name);
    else this.#open(example(FIRST_EXAMPLE) as Work, FIRST_EXAMPLE);
  }

  #open(work: Work, name: string | undefined): void {
    this.work = work;
    this.#isUnsaved = false;
    this.#link.hidden = true;
    notify(name ? "" : "Opened from a link. Your own work is still in the gallery.");
    this.#rename(name);
    this.onOpen();
  }

  #rename(name: string | undefined): void {
    this.#name = name;
    if (name) {
      shelf.rememberOpened(name);
      // Otherwise a refresh would bring the link back.
      history.replaceState(null, "", location.pathname + location.search);
    }
    this.#list();
  }

  get #key(): string | undefined {
    return this.#name && shelf.isKey(this.#name) ? this.#name : undefined;
  }

  #list(): void {
    const group = (label: string, options: HTMLOptionElement[]) =>
      options.length > 0 ? [element("optgroup", { label }, ...options)] : [];
    this.#gallery.replaceChildren(
      ...group("From a link", this.#name ? [] : [new Option(this.work.title, "")]),
      ...group(
        "Your work",
        shelf.list().map(({ key, label }) => new Option(label, key)),
      ),
      ...GALLERY.flatMap(({ label, paths }) =>
        group(
          label,
          paths.map((path) => new Option(titleOf(path), path)),
        ),
      ),
    );
    this.#gallery.value = this.#name ?? "";
    byId("delete", HTMLElement).hidden = !this.#key;
  }

  /** The first edit of an example or a link makes it a work of the user's own. */
  save(): void {
    this.#link.hidden = true;
    try {
      const key = shelf.write(this.#key, this.work);
      if (key !== this.#name) this.#rename(key);
      this.#isUnsaved = false;
      notify("");
    } catch {
      this.#isUnsaved = true;
      notify("The browser's storage is full or switched off, so this is not saved. Share or download it.");
    }
  }

  /** For a change that is too slight to make a work of an example. */
  saveIfOwn(): void {
    if (this.#key) this.save();
  }

  async #share(): Promise<void> {
    this.#link.value = await linkTo(this.work);
    this.#link.hidden = false;
    this.#link.select();
    this.#link.focus();
    notify("Copy this link. It holds the scripts.");
    // There is no clipboard on a page without https, and the user may refuse it.
    await navigator.clipboard?.writeText(this.#link.value).then(
      () => notify("The link is copied. It holds the scripts."),
      () => {},
    );
  }

  #download(): void {
    const { subject } = this.work;
    if (subject) notify(`Unpack it, and play it with: salvo run ${download(this.work, subject)}/main.lua`);
    else notify("There is nothing to play yet. Mend the scripts first, or share them as a link.");
  }

  #delete(): void {
    if (!this.#key || !confirm(`Delete your work "${this.work.title}"?`)) return;
    shelf.remove(this.#key);
    this.#openNamed(FIRST_EXAMPLE);
  }
}
