// Completion and hover help.
import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element } from "../dom";
import type { Declaration } from "../protocol";
import type { Vocabulary } from "./vocabulary";

/** The declarations' texts are Markdown. */
const plain = (doc: string) => doc.replace(/\[([^\]]*)\]\([^)]*\)/g, "$1").replaceAll("`", "");
const detailOf = ({ detail, unit }: Declaration) => (unit ? `${detail} (${unit})` : detail);

function completeString(vocabulary: Vocabulary, context: CompletionContext): CompletionResult | null {
  const typed = context.matchBefore(/\w+ = "\w*/);
  if (!typed) return null;
  const field = vocabulary.meaningOf(typed.text.split(" ")[0] ?? "", context.state.sliceDoc(0, typed.from));
  if (!field) return null;
  const choices = [...field.detail.matchAll(/"(\w+)"/g)].map(([, label = ""]): Completion => ({ label }));
  const kind =
    field.name === "explosionPrefab"
      ? "effect"
      : field.detail.split(/\W/)[0]?.replace("Prefab", "projectile");
  const names = vocabulary.definitions
    .filter((each) => each.kind === kind)
    .map(({ name, doc }) => ({ label: name, info: doc }));
  return {
    from: typed.from + typed.text.indexOf('"') + 1,
    options: [...choices, ...names],
    validFor: /^\w*$/,
  };
}

function complete(vocabulary: Vocabulary, context: CompletionContext): CompletionResult | null {
  const token = syntaxTree(context.state).resolveInner(context.pos, -1).name;
  if (token === "comment" || token === "number") return null;
  if (token === "string") return completeString(vocabulary, context);
  const from = context.matchBefore(/\w*/)?.from ?? context.pos;
  const before = context.state.sliceDoc(0, from);
  if (from === context.pos && !context.explicit && !/[.:]$/.test(before)) return null;
  const options = vocabulary.after(before).map((declaration) => ({
    label: declaration.name,
    detail: detailOf(declaration),
    info: plain(declaration.doc) || undefined,
  }));
  return { from, options, validFor: /^\w*$/ };
}

export function help(vocabulary: () => Vocabulary): Extension {
  const hover = hoverTooltip(
    ({ state }, position) => {
      const word = state.wordAt(position);
      const found =
        word && vocabulary().meaningOf(state.sliceDoc(word.from, word.to), state.sliceDoc(0, word.from));
      if (!found) return null;
      const heading = element("code", {}, `${found.name}: ${detailOf(found)}`);
      const dom = element("div", { className: "help" }, heading, element("p", {}, plain(found.doc)));
      return { pos: word.from, end: word.to, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
  return [autocompletion({ override: [(context) => complete(vocabulary(), context)], icons: false }), hover];
}
