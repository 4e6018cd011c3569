// As much of Node.js as solutions use: standard input and output, through `fs`, `readline`, `process` and `console`.

import { Buffer } from "buffer";
import { EventEmitter } from "events";
import { format, inspect } from "node-inspect-extracted";
import path from "path-browserify";

import { ANSWER_FILE, INPUT_FILE, type Printed } from "./solution.ts";

/** Thrown through the solution by `process.exit`. */
export class Exit extends Error {}

type Name = string | number;
type Encoding = string | { encoding?: string } | null;

/** One run's process. */
export class Node {
  /** Once the solution has called `process.exit`. */
  exitStatus?: number;
  readonly globals: Record<string, unknown>;
  readonly #process;
  readonly #input: string;
  readonly #printed: Printed;
  readonly #isCalled: boolean;
  readonly #stdin = new EventEmitter();
  readonly #readers: EventEmitter[] = [];
  readonly #modules: Partial<Record<string, unknown>>;
  #bytes?: Buffer;
  #bytesRead = 0;
  #hasEncoding = false;
  #wasRead = false;

  /** With arguments, a LeetCode method is called, and what it prints is no answer. */
  constructor(input: string, printed: Printed, callerArguments?: string[]) {
    this.#input = input;
    this.#printed = printed;
    this.#isCalled = callerArguments !== undefined;
    this.#process = Object.assign(new EventEmitter(), {
      argv: ["node", "Main.js", ...(callerArguments ?? [])],
      env: {},
      platform: "linux",
      exitCode: 0,
      stdin: Object.assign(this.#stdin, {
        fd: 0,
        setEncoding: () => ((this.#hasEncoding = true), this.#stdin),
        read: () => this.#read(),
        resume: () => this.#stdin,
        pause: () => this.#stdin,
        [Symbol.asyncIterator]: () => eventually([this.#chunk()]),
      }),
      stdout: { fd: 1, write: (data: unknown) => this.#write(1, data) },
      stderr: { fd: 2, write: (data: unknown) => this.#write(2, data) },
      cwd: () => "/",
      hrtime: Object.assign(hrtime, { bigint: () => BigInt(Math.round(1e6 * performance.now())) }),
      nextTick: (work: (...args: unknown[]) => void, ...args: unknown[]) => queueMicrotask(() => work(...args)),
      exit: (status?: number) => {
        this.exitStatus ??= status ?? this.#process.exitCode;
        throw new Exit();
      },
    });
    const printer =
      (file: number) =>
      (...items: unknown[]) =>
        void this.#write(file, `${format(...items)}\n`);
    const console = {
      log: printer(1),
      info: printer(1),
      debug: printer(1),
      table: printer(1),
      error: printer(2),
      warn: printer(2),
    };
    this.globals = { process: this.#process, console, Buffer, global: globalThis };
    this.#modules = {
      fs: this.#fs(),
      readline: { createInterface: () => this.#reader() },
      process: this.#process,
      console,
      buffer: { Buffer },
      events: EventEmitter,
      os: { EOL: "\n" },
      path,
      util: { format, inspect },
    };
  }

  get status(): number {
    return this.exitStatus ?? this.#process.exitCode;
  }

  readonly require = (name: string): unknown => {
    const module = this.#modules[name.replace(/^node:/, "")];
    if (!module) throw new Error(`Cannot find module '${name}' on this page`);
    return module;
  };

  /** Gives the input to those that listen for it. */
  feed(): void {
    this.#stdin.emit("readable");
    if (this.#stdin.listenerCount("data") > 0) this.#stdin.emit("data", this.#chunk());
    for (const reader of this.#readers) {
      for (const line of this.#lines()) reader.emit("line", line);
    }
  }

  endInput(): void {
    this.#stdin.emit("readable");
    this.#stdin.emit("end");
    for (const reader of this.#readers) reader.emit("end");
  }

  end(): void {
    this.#process.emit("exit");
  }

  #read(): string | Buffer | null {
    if (this.#wasRead) return null;
    this.#wasRead = true;
    return this.#chunk();
  }

  #chunk(): string | Buffer {
    return this.#hasEncoding ? this.#input : this.#buffer();
  }

  /** The stand-in for `Buffer` is slow to encode and to decode, and the text is at hand. It is ASCII. */
  #buffer(): Buffer {
    const toString = (_?: string, start?: number, end?: number) => this.#input.slice(start, end);
    return Object.assign(Buffer.from(new TextEncoder().encode(this.#input).buffer), { toString });
  }

  #lines(): string[] {
    return this.#input.replace(/\n$/, "").split("\n");
  }

  #write(file: Name, data: unknown): number {
    const text = data instanceof Uint8Array ? new TextDecoder().decode(data) : data;
    if (typeof text !== "string") throw new TypeError("what is written must be a string or a Buffer");
    if (this.exitStatus !== undefined) return text.length;
    const isStdout = file === 1 || file === "/dev/stdout";
    if (this.#isCalled ? file === ANSWER_FILE : isStdout) this.#printed.answer(text);
    else this.#printed.message(text);
    return text.length;
  }

  #fs(): unknown {
    const isInput = (name: Name) =>
      name === 0 || /^\.?\/?dev\/stdin$/.test(String(name)) || (this.#isCalled && name === INPUT_FILE);
    const write = (name: Name, data: unknown) => this.#write(name, data);
    return {
      existsSync: isInput,
      readFileSync: (name: Name, encoding?: Encoding) => {
        if (!isInput(name)) throw new Error(`ENOENT: no such file or directory, open '${name}'`);
        return (typeof encoding === "string" ? encoding : encoding?.encoding) ? this.#input : this.#buffer();
      },
      readSync: (_: number, into: Uint8Array, start = 0, length = into.length - start) => {
        this.#bytes ??= this.#buffer();
        const part = this.#bytes.subarray(this.#bytesRead, this.#bytesRead + length);
        into.set(part, start);
        this.#bytesRead += part.length;
        return part.length;
      },
      writeSync: write,
      writeFileSync: write,
      appendFileSync: write,
    };
  }

  /** As in Node.js, the lines that have been read still come after `close`. */
  #reader(): EventEmitter {
    const reader = new EventEmitter();
    let isClosed = false;
    const close = () => {
      if (isClosed) return;
      isClosed = true;
      reader.emit("close");
    };
    this.#readers.push(reader.on("end", close));
    return Object.assign(reader, {
      close,
      question: (_: string, answer: (line: string) => void) => reader.once("line", answer),
      [Symbol.asyncIterator]: () => eventually(this.#lines()),
    });
  }
}

/** Seconds and nanoseconds. */
function hrtime([seconds, nanoseconds] = [0, 0]): [number, number] {
  const since = Math.round(1e6 * performance.now()) - 1e9 * seconds - nanoseconds;
  return [Math.floor(since / 1e9), since % 1e9];
}

function eventually<Item>(items: Item[]): AsyncIterator<Item> {
  const iterator = items.values();
  return { next: () => Promise.resolve(iterator.next()) };
}
