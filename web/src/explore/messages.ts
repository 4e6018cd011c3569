// The command's notes, warnings and errors, with the page's controls in place of its flags.

import { button, type Child, element } from "../dom.ts";
import { labelOf } from "./options.ts";

/** What the command says that does not hold here, and what does. */
const REWORDINGS: [RegExp, string][] = [
  [/ \(see --memory-limit\)/, "; the omino command can use more than a browser can"],
  [/more than any memory holds/, "more than a browser can hold"],
  [/a higher --memory-limit, /, ""],
  [/; :N after its name picks .*/, "; save the one that you want as a file of its own"],
  [/--area\b/g, "--size"],
  // As clap quotes a flag.
  [/(?:the argument )?'(--[a-z-]+)(?: <[^>]*>(?:\.\.\.)?)?'/g, "$1"],
  [/the following required arguments were not provided: (--[a-z-]+).*/, "this needs $1 too"],
];
const ONLY_FOR_A_SHELL = /^nothing is written without|^read it with/;
/** A flag that stands alone, and the placeholder or the sign that may follow it. */
const FLAG = /(?<=^|[\s(])--([a-z]+(?:-[a-z]+)*)(?: [NV]\b|(=)|(?=$|[\s),;:]))/g;

export interface Message {
  kind: "note" | "warning" | "error";
  text: string;
}

export function messagesIn(stderr: string): Message[] {
  const found = stderr.matchAll(/^(note|warning|error): (.*(?:\n {2}.*)*)/gm);
  const messages = [...found].map(([, kind, text = ""]) => ({
    kind: kind as Message["kind"],
    text: text.replace(/\n +/g, " "),
  }));
  return messages.filter(({ text }) => !ONLY_FOR_A_SHELL.test(text));
}

/** Finds what focuses a flag's control, if it has one. */
export type Controls = (flag: string) => (() => void) | undefined;

export function showMessage({ kind, text }: Message, controls: Controls): HTMLElement {
  const reworded = REWORDINGS.reduce((soFar, [pattern, replacement]) => soFar.replace(pattern, replacement), text);
  const parts: Child[] = [];
  let done = 0;
  for (const { 0: whole, 1: flag = "", 2: sign, index } of reworded.matchAll(FLAG)) {
    const focus = controls(flag);
    if (!focus) continue;
    parts.push(reworded.slice(done, index), button(labelOf(flag), focus, "link"), sign && " ");
    done = index + whole.length;
  }
  const role = kind === "error" ? "alert" : null;
  const lead = element("b", {}, `${labelOf(kind)}: `);
  return element("p", { className: `message ${kind}`, role }, lead, ...parts, reworded.slice(done));
}
