// The scene round a work's scripts, as the worker runs it and as it is downloaded.
import stage from "../lua/stage.lua?raw";
import type { Scripts, Subject } from "./protocol";

export const SCRIPT_FOLDER = "scripts";
export const SCENE = "playground";

/** Every byte that could end the string, or the line, is written as its number. */
function luaString(text: string): string {
  const spell = (byte: number) => {
    const letter = String.fromCharCode(byte);
    return /[\w .-]/.test(letter) ? letter : `\\${String(byte).padStart(3, "0")}`;
  };
  return `"${Array.from(new TextEncoder().encode(text), spell).join("")}"`;
}

function sceneScript({ kind, name, mode }: Subject): string {
  const fields = `stage.${kind}(${luaString(name)}${kind === "weapon" ? `, ${mode}` : ""})`;
  return `salvo.scene "${SCENE}" (${fields})\n`;
}

const OPENING = `-- Play it with: salvo run main.lua
local salvo = require "salvo"
local stage = require "stage"
assert(salvo.load "${SCRIPT_FOLDER}")

`;

export function projectFiles(scripts: Scripts, subject: Subject): Scripts {
  const inFolder = Object.entries(scripts).map(([path, text]) => [`${SCRIPT_FOLDER}/${path}`, text]);
  return { "main.lua": OPENING + sceneScript(subject), "stage.lua": stage, ...Object.fromEntries(inFolder) };
}

/** One text, which can be loaded again for another subject while an edit has the files broken. */
export function stageScript(subject: Subject): string {
  return `local salvo, stage = require "salvo", (function() ${stage} end)()\n${sceneScript(subject)}`;
}
