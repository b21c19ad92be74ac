import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, StreamLanguage } from "@codemirror/language";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { drawSelection, EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { element } from "../dom";
import type { Problem, Scripts } from "../protocol";
import { help } from "./help";
import { Vocabulary } from "./vocabulary";

export interface EditorListener {
  edited(path: string, text: string, isBySlider: boolean): void;
  switched(): void;
}

/** The scripts' tabs, and the text of the one that is open. Each keeps its own history for undoing. */
export class Editor {
  vocabulary = new Vocabulary();
  readonly #view: EditorView;
  #states = new Map<string, EditorState>();
  #path = "";
  #problems: Problem[] = [];

  constructor(
    parent: HTMLElement,
    private readonly tabs: HTMLElement,
    private readonly listener: EditorListener,
  ) {
    this.#view = new EditorView({ parent });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  // Tab is left to move the focus, so that the keyboard is never trapped here.
  #stateOf(path: string, doc: string): EditorState {
    const report = EditorView.updateListener.of(({ docChanged, transactions }) => {
      if (docChanged)
        this.listener.edited(
          path,
          this.text,
          transactions.some((each) => each.isUserEvent("input.slider")),
        );
    });
    const extensions = [
      [
        lineNumbers(),
        history(),
        drawSelection(),
        highlightActiveLine(),
        bracketMatching(),
        closeBrackets(),
        oneDark,
      ],
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      [StreamLanguage.define(lua), help(() => this.vocabulary), EditorView.lineWrapping, report],
      EditorView.contentAttributes.of({ "aria-label": `Lua source of ${path}` }),
    ];
    return EditorState.create({ doc, extensions });
  }

  open(scripts: Scripts): void {
    this.#states = new Map();
    this.#path = "";
    this.#problems = [];
    this.add(scripts);
  }

  /** Gives a tab to each script that has none, and opens the first of those. */
  add(scripts: Scripts): void {
    const added = Object.entries(scripts).filter(([path]) => !this.#states.has(path));
    for (const [path, text] of added) this.#states.set(path, this.#stateOf(path, text));
    const tabOf = (path: string) =>
      element(
        "button",
        { type: "button", title: path, onclick: () => this.show(path) },
        path.replace(/.*\//, ""),
      );
    this.tabs.replaceChildren(...[...this.#states.keys()].map(tabOf));
    this.show(added[0]?.[0] ?? this.#path);
  }

  show(path: string, line?: number): void {
    if (this.#path) this.#states.set(this.#path, this.#view.state);
    const state = this.#states.get(path);
    if (!state) return;
    this.#path = path;
    this.#view.setState(state);
    this.underline(this.#problems);
    this.listener.switched();
    if (line === undefined) return;
    this.#view.dispatch({ selection: { anchor: this.#lineAt(line).to }, scrollIntoView: true });
    this.#view.focus();
  }

  #lineAt(number: number) {
    const { doc } = this.#view.state;
    return doc.line(Math.max(1, Math.min(number, doc.lines)));
  }

  underline(problems: Problem[]): void {
    this.#problems = problems;
    const diagnostics = problems
      .filter(({ file }) => file === this.#path)
      .map(({ line, severity, message }) => {
        const { from, to, text } = this.#lineAt(line ?? 1);
        return { from: from + Math.max(0, text.search(/\S/)), to, severity, message };
      });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
    for (const tab of this.tabs.querySelectorAll("button")) {
      tab.ariaPressed = String(tab.title === this.#path);
      tab.classList.toggle(
        "faulty",
        problems.some(({ file }) => file === tab.title),
      );
    }
  }

  replaceNumber(from: number, to: number, insert: string): void {
    this.#view.dispatch({
      changes: { from, to, insert },
      userEvent: "input.slider",
      effects: EditorView.scrollIntoView(from),
    });
  }
}
