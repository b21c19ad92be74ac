import { Desk } from "./desk";
import { byId, element, setText } from "./dom";
import { Editor } from "./editor/editor";
import { Inspector } from "./editor/inspector";
import { Vocabulary } from "./editor/vocabulary";
import { Player } from "./player";
import { isSameSubject, type Problem, type Reply, type Subject } from "./protocol";
import { Runner } from "./runner";
import { BUNDLED_PATHS, withNeeds } from "./work/gallery";

const TYPING_MILLISECONDS = 250;
const MAX_PROBLEMS = 20;

const subjectList = byId("subject", HTMLSelectElement);
const addList = byId("add", HTMLSelectElement);
let subjects: Subject[] = [];
let problems: Problem[] = [];
let isBroken = false;
let hasShow = false;
let areSlidersStale = true;
let typingTimer: number | undefined;

const runner = new Runner(takeReply, (message) =>
  showStopped(`${message} Edit the scripts, or press Restart.`),
);
const player = new Player(runner);
const editor = new Editor(byId("editor", HTMLElement), byId("tabs", HTMLElement), {
  edited(path, text, isBySlider) {
    desk.work.scripts[path] = text;
    desk.save();
    clearTimeout(typingTimer);
    if (isBySlider) return load();
    // The sliders hold places in the text, so they follow it at once.
    inspector.update();
    areSlidersStale = true;
    typingTimer = window.setTimeout(load, TYPING_MILLISECONDS);
  },
  switched: () => inspector.update(),
});
const inspector = new Inspector(byId("inspector", HTMLElement), editor);
const desk = new Desk(() => {
  areSlidersStale = true;
  editor.open(desk.work.scripts);
  restart();
});

function showStopped(message: string): void {
  setText(byId("stopped", HTMLElement), message);
  byId("stop", HTMLButtonElement).disabled = message !== "";
}

function load(): void {
  if (runner.isRunning) runner.send({ type: "load", scripts: desk.work.scripts, subject: desk.work.subject });
  else restart();
}

function restart(): void {
  clearTimeout(typingTimer);
  hasShow = isBroken = false;
  showStopped("");
  showProblems([]);
  player.reset();
  runner.start();
  load();
}

function showProblems(all: Problem[]): void {
  problems = all.slice(0, MAX_PROBLEMS);
  editor.underline(problems);
  const lines = problems.map(({ severity, message, file, line }) =>
    element(
      "button",
      { type: "button", className: severity, onclick: () => file && editor.show(file, line) },
      message,
    ),
  );
  byId("problems", HTMLElement).replaceChildren(
    ...lines,
    ...(isBroken && hasShow ? [element("p", {}, "The last good version is running.")] : []),
  );
}

function showSubjects(): void {
  const labelOf = ({ kind, name, mode }: Subject) => `${kind} ${name}${mode > 1 ? `, mode ${mode}` : ""}`;
  subjectList.replaceChildren(...subjects.map((subject) => new Option(labelOf(subject))));
  subjectList.selectedIndex = subjects.findIndex((subject) => isSameSubject(subject, desk.work.subject));
  const addable = BUNDLED_PATHS.filter((path) => !(path in desk.work.scripts));
  addList.replaceChildren(new Option("Add a script"), ...addable.map((path) => new Option(path)));
}

function takeReply(reply: Reply): void {
  const { loaded, staging } = reply;
  player.take(reply);
  if (staging) {
    desk.work.subject = staging.subject;
    hasShow = true;
  }
  if (loaded) {
    editor.vocabulary = new Vocabulary(loaded.declarations, loaded.definitions);
    subjects = loaded.subjects;
    isBroken = !loaded.isGood;
    showSubjects();
    showProblems(reply.problems);
    // Making them again would take a slider out of the user's hand.
    if (areSlidersStale && !byId("inspector", HTMLElement).contains(document.activeElement))
      inspector.update();
    areSlidersStale = false;
  } else if (!isBroken && problems.length < MAX_PROBLEMS) {
    // While an edit is broken, the lines that the running version names are not those in the editor.
    const news = reply.problems.filter(({ message }) => problems.every((known) => known.message !== message));
    if (news.length > 0) showProblems([...problems, ...news]);
  }
}

subjectList.onchange = () => {
  desk.work.subject = subjects[subjectList.selectedIndex];
  desk.saveIfOwn();
  load();
};
addList.onchange = () => {
  editor.add(withNeeds(addList.value, desk.work.scripts));
  areSlidersStale = true;
  desk.save();
  load();
};
byId("restart", HTMLElement).onclick = restart;
byId("stop", HTMLElement).onclick = () => {
  runner.stop();
  showStopped("Stopped. Edit the scripts, or press Restart.");
};

await desk.start();
