import type { Declaration, Definition } from "../protocol";
import { outline, type Place } from "./outline";

// Lua has no types to go by, so these go by the names that the manual uses. Any other name is offered every member.
const USUAL_NAMES: Record<string, string> = {
  salvo: "salvo",
  steps: "Steps",
  world: "World",
  p: "Projectile",
  w: "Weapon",
  weapon: "Weapon",
  hit: "Hit",
  target: "Body",
  owner: "Body",
  zone: "Zone",
  info: "DamageInfo",
  position: "Vec3",
  velocity: "Vec3",
  direction: "Vec3",
  forward: "Vec3",
};

/** Looks things up in the engine's declarations. */
export class Vocabulary {
  readonly #byOwner = new Map<string, Declaration[]>();

  constructor(
    declarations: Declaration[] = [],
    readonly definitions: Definition[] = [],
  ) {
    for (const declaration of declarations) {
      if (!this.#byOwner.has(declaration.owner)) this.#byOwner.set(declaration.owner, []);
      this.#byOwner.get(declaration.owner)?.push(declaration);
    }
  }

  /** True until the engine has started. */
  get isEmpty(): boolean {
    return this.#byOwner.size === 0;
  }

  #of(...owners: string[]): Declaration[] {
    return owners.flatMap((owner) => this.#byOwner.get(owner) ?? []);
  }

  field(place: Place, name: string): Declaration | undefined {
    return this.#of(...place.owners).find((declaration) => declaration.name === name);
  }

  #members(receiver: string, separator: string): Declaration[] {
    const prefix = separator === ":" ? "method:" : "class:";
    if (Object.hasOwn(USUAL_NAMES, receiver)) return this.#of(prefix + USUAL_NAMES[receiver]);
    const isCandidate = (owner: string) =>
      owner.endsWith("Messages")
        ? separator === ":"
        : owner.startsWith(prefix) && !/(Options|Fields|:salvo)$/.test(owner);
    return this.#of(...[...this.#byOwner.keys()].filter(isCandidate));
  }

  /** What a name that follows this text could be, once each. */
  after(text: string): Declaration[] {
    const [, receiver = "", separator] = /(\w*)(?<!\.)([.:])$/.exec(text.slice(-80)) ?? [];
    const place =
      separator || !/[{,;]\s*$/.test(text.slice(-400).replace(/--.*/g, "")) ? undefined : outline(text).place;
    const path = place?.path ?? "";
    const fields = this.#of(...(place?.owners ?? []))
      .filter(({ name }) => name.startsWith(path) && !name.includes(".", path.length))
      .map((declaration) => ({ ...declaration, name: declaration.name.slice(path.length) }));
    const all = separator ? this.#members(receiver, separator) : [...fields, ...this.#of("components")];
    return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
  }

  /** Also the steps, which scripts usually keep in locals of the same names. */
  meaningOf(name: string, textBefore: string): Declaration | undefined {
    const steps = /[.:]$/.test(textBefore) ? [] : this.#of("class:Steps");
    return [...this.after(textBefore), ...steps].find((declaration) => declaration.name === name);
  }
}
