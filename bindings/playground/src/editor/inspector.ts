import { element } from "../dom";
import type { Declaration } from "../protocol";
import type { Editor } from "./editor";
import { type NumberField, outline } from "./outline";

const MAX_SLIDERS = 200;
// A declared range that is wider than this, such as 0.001 to 10000, is too coarse to slide along.
const WIDEST_RANGE = 720;

const tidy = (value: number) => Number(value.toPrecision(12));

function isSlidable({ detail }: Declaration, { axis }: NumberField): boolean {
  return axis === undefined
    ? /\b(number|integer|Amount|Measure)\b/.test(detail)
    : axis < 3 && /\bvector\b/i.test(detail);
}

/** Always within what is declared, and around the present value. */
function rangeOf(
  { min = -Infinity, max = Infinity, excludesMin, detail }: Declaration,
  { value, axis }: NumberField,
) {
  const reach = value === 0 ? 10 : 4 * Math.abs(value);
  const isWhole = max - min <= WIDEST_RANGE;
  const low = isWhole ? min : Math.max(min, value > 0 && axis === undefined ? 0 : -reach);
  const high = isWhole ? max : Math.min(max, Math.max(reach, low + reach));
  const fine = 10 ** Math.floor(Math.log10((high - low) / 100 || 1));
  const step = /\binteger\b/.test(detail) ? 1 : fine;
  const first =
    Math.ceil(tidy(low / step)) + (excludesMin && low === min && Number.isInteger(tidy(low / step)) ? 1 : 0);
  return { min: String(tidy(first * step)), max: String(tidy(high)), step: String(tidy(step)) };
}

/** A slider for each declared number of the open script. */
export class Inspector {
  constructor(
    private readonly panel: HTMLElement,
    private readonly editor: Editor,
  ) {}

  #row(field: NumberField, index: number, declaration: Declaration): HTMLElement {
    const name = field.axis === undefined ? field.name : `${field.name}.${"xyz"[field.axis]}`;
    const ariaLabel = `${name} of ${field.place.label}`;
    const slider = element("input", {
      type: "range",
      ariaLabel,
      ...rangeOf(declaration, field),
      value: String(field.value),
    });
    const box = element("input", {
      type: "number",
      ariaLabel,
      min: String(declaration.min ?? ""),
      max: String(declaration.max ?? ""),
      step: /\binteger\b/.test(declaration.detail) ? "1" : "any",
      required: true,
      value: String(field.value),
    });
    const rewrite = (value: number) => {
      // Earlier numbers may have changed their length since the rows were made.
      const now = outline(this.editor.text).numbers[index];
      if (now) this.editor.replaceNumber(now.from, now.to, String(value));
      slider.value = box.value = String(value);
    };
    slider.oninput = () => rewrite(slider.valueAsNumber);
    box.onchange = () => {
      if (!box.reportValidity()) return;
      Object.assign(slider, rangeOf(declaration, { ...field, value: box.valueAsNumber }));
      rewrite(box.valueAsNumber);
    };
    const cells = [
      element("span", {}, name),
      slider,
      box,
      element("span", { className: "unit" }, declaration.unit ?? ""),
    ];
    return element("div", { className: "slider", title: declaration.doc }, ...cells);
  }

  update(): void {
    const rows: HTMLElement[] = [];
    let label: string | undefined;
    for (const [index, field] of outline(this.editor.text).numbers.entries()) {
      const declaration = this.editor.vocabulary.field(field.place, field.name);
      if (
        !declaration ||
        !isSlidable(declaration, field) ||
        !Number.isFinite(field.value) ||
        rows.length >= MAX_SLIDERS
      )
        continue;
      if (field.place.label !== label) rows.push(element("h3", {}, field.place.label));
      label = field.place.label;
      rows.push(this.#row(field, index, declaration));
    }
    const excuse = this.editor.vocabulary.isEmpty ? "" : "This script sets no declared number.";
    this.panel.replaceChildren(...(rows.length > 0 ? rows : [excuse]));
  }
}
