// Runs a JavaScript solution as Node.js would.

import { expose } from "comlink";

import caller from "../../../crates/omino-cli/src/programs/leetcode/leetcode.js?raw";
import type { Step } from "../engine/requests.ts";
import { Exit, Node } from "./node.ts";
import { callerArguments, type Ending, Printed, type Solution, type SolutionWorker } from "./solution.ts";

/** Several times the cells of any input. A queue that grows without end would take the whole tab down. */
const LONGEST_ARRAY = 1 << 24;
const MOST_FRAMES = 6;

type Script = (require: Node["require"], module: object, exports: object, file: string, folder: string) => void;

class TooMuchMemory extends Error {}

const later = setTimeout.bind(globalThis);
const timers = new Set<unknown>();
let solution: Solution;
let failures: { error: unknown; line?: number }[] = [];

addEventListener("error", (event) => {
  event.preventDefault();
  failures.push({ error: event.error, line: event.lineno });
});
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  failures.push({ error: event.reason });
});

const push = Array.prototype.push;
Array.prototype.push = function (this: unknown[], ...items) {
  if (this.length > LONGEST_ARRAY) throw new TooMuchMemory();
  return push.apply(this, items);
};

/** Timers that a run waits for. */
const TIMERS = {
  setTimeout(work: (...args: unknown[]) => void, milliseconds?: number, ...args: unknown[]): unknown {
    const timer: unknown = later(() => timers.delete(timer) && work(...args), milliseconds);
    timers.add(timer);
    return timer;
  },
  setImmediate: (work: (...args: unknown[]) => void, ...args: unknown[]) => TIMERS.setTimeout(work, 0, ...args),
  clearTimeout: (timer: unknown) => timers.delete(timer),
};

/** The code starts on the first line, so that no line's number changes. */
function compile(code: string, name: string): Script {
  const start = "(function (require, module, exports, __filename, __dirname) {";
  return (0, eval)(`${start}${code.replace(/^#!/, "//")}\n})\n//# sourceURL=${name}`) as Script;
}

/** Waits for the solution's promises and timers. */
async function settle(isOver: () => boolean): Promise<void> {
  do await new Promise((resolve) => later(resolve));
  while (timers.size > 0 && !isOver());
}

async function run(step: Step): Promise<Ending> {
  const { code, method } = solution;
  const printed = new Printed(step);
  const node = new Node(step.input, printed, method ? callerArguments(method, step) : undefined);
  const names = new Set(Object.keys(Object.assign(globalThis, node.globals, TIMERS)));
  const isOver = () => failures.length > 0 || node.exitStatus !== undefined;
  const start = (script: Script) => {
    const main = { exports: {} };
    script(Object.assign(node.require, { main }), main, main.exports, "/Main.js", "/");
  };
  let hasStarted = false as boolean;
  const stages = [
    () => {
      // Only code in the file itself can see what the file declares.
      const script = compile(method ? `${code}\n;ominoCall((name) => eval(name));` : code, "Main.js");
      hasStarted = true;
      if (method) start(compile(caller, "leetcode.js"));
      start(script);
    },
    () => node.feed(),
    () => node.endInput(),
    () => node.end(),
  ];
  failures = [];
  for (const stage of stages) {
    if (isOver()) break;
    try {
      stage();
    } catch (error) {
      // This way a syntax error tells its line.
      reportError(error);
    }
    await settle(isOver);
  }
  timers.clear();
  for (const name of Object.keys(globalThis)) if (!names.has(name)) Reflect.deleteProperty(globalThis, name);

  const [failure] = failures;
  if (!failure || failure.error instanceof Exit) return printed.ending("exited", node.status);
  if (failure.error instanceof TooMuchMemory) return printed.ending("tooMuchMemory", 1);
  const text = String(failure.error);
  printed.message(hasStarted ? `${text}\n${frames(failure.error)}` : `Main.js:${failure.line ?? 1}: error: ${text}\n`);
  return printed.ending(
    /^(RangeError: Maximum call|InternalError: too much rec)/.test(text) ? "stackOverflow" : "exited",
    1,
  );
}

/** Those in the solution. */
function frames(error: unknown): string {
  const lines = error instanceof Error ? (error.stack ?? "").split("\n") : [];
  const own = lines.filter((line) => /Main\.js:\d/.test(line)).slice(0, MOST_FRAMES);
  return own.map((line) => `    ${line.trim()}\n`).join("");
}

function load(loaded: Solution): Promise<void> {
  solution = loaded;
  return Promise.resolve();
}

expose({ load, run } satisfies SolutionWorker);
