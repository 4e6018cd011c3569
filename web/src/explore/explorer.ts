// The view in which a grid is opened, and jobs are run on it.

import { byId, element, fill, messageOf } from "../dom.ts";
import { Ended, Engine } from "../engine/engine.ts";
import type { Exit, Outcome, Progress } from "../engine/requests.ts";
import { coordinatesOf, idAt, indexOf, type Place } from "../map/scene.ts";
import { MAP_WORDS, MapView } from "../map/view.ts";
import { type Example, EXAMPLES, load } from "./examples.ts";
import { Fields } from "./fields.ts";
import { describe, type Grid, orderFor, read, type Source } from "./grid.ts";
import { JobForm } from "./job-form.ts";
import { JOBS } from "./jobs.ts";
import { type Message, messagesIn, showMessage } from "./messages.ts";
import { markExample, watchOpenings } from "./opening.ts";
import { READING } from "./options.ts";
import { filesOf, mainFiles } from "./order.ts";
import type { Drawing } from "./painting.ts";
import { Result } from "./result.ts";
import { lack, prepare, type Run, wordsToRun } from "./run.ts";
import { Tools } from "./tools.ts";

const FAILED = 2;
const INTERRUPTED = 130;

/** Where a grid came from, unless it was the user's files. */
interface Origin {
  example?: Example;
  drawing?: Drawing;
  isMadeHere?: boolean;
}

interface Running {
  engine: Engine;
  /** Whether a stop leaves the best so far. */
  keepsBest: boolean;
  hasRegion: boolean;
  /** Whether it has taken the last result off the map. */
  hasDrawn: boolean;
  isStopping: boolean;
}

/** The headline is the first of these that is set. */
interface News {
  reading?: string;
  running?: string;
  title?: string;
}

class Explorer {
  readonly #map = new MapView(MAP_WORDS);
  readonly #tools = new Tools(byId("tools", HTMLElement), this.#map, (isLifted) => void this.#redraw(isLifted));
  readonly #form: JobForm = new JobForm(
    byId("job", HTMLFormElement),
    () => this.#tools.suit(this.#form.job),
    () => void this.#runByHand(),
  );
  readonly #reading = new Fields("reading", READING);
  readonly #readAgain = element("button");
  readonly #headline = byId("headline", HTMLElement);
  readonly #about = byId("about", HTMLElement);
  readonly #stop = byId("stop", HTMLButtonElement);
  #grid?: Grid;
  #origin: Origin = {};
  /** The files that were last chosen, which may not have opened. */
  #chosen?: [File[], Origin];
  #openings = 0;
  #reader?: Engine;
  #running?: Running;
  /** Settles once the latest job's result is shown. */
  #finished = Promise.resolve();
  #result?: Result;
  readonly #news: News = {};
  /** The job that the messages are about, if they are about one. */
  #told?: Running;
  #redraws = Promise.resolve();
  #strokes = 0;

  constructor() {
    byId("map", HTMLElement).append(this.#map.element);
    this.#map.onClick = (place) => this.#click(place);
    this.#stop.onclick = () => this.#askToStop();
    const reading = byId("reading", HTMLFormElement);
    const summary = element("summary", {}, "How the file is read");
    fill(reading, element("details", {}, summary, this.#reading.layOut(READING), this.#readAgain));
    reading.onsubmit = (event) => {
      event.preventDefault();
      if (this.#chosen) void this.#open({ files: this.#chosen[0], reading: this.#reading.values }, this.#chosen[1]);
    };
    watchOpenings({
      files: (files) => void this.#open({ files, reading: {} }, {}),
      text: (file) => void this.#open({ files: [file], reading: {} }, { isMadeHere: true }),
      drawing: (drawing) => void this.#open({ files: [drawing.file], reading: {} }, { drawing, isMadeHere: true }),
      example: (example) => void this.openExample(example),
    });
  }

  async openExample(example: Example): Promise<void> {
    await this.#attempt(async () => {
      const opening = this.#beginOpening();
      const [file, values] = await load(example);
      if (opening !== this.#openings || !(await this.#open({ files: [file], reading: {} }, { example }))) return;
      this.#form.choose(example.job);
      this.#form.fields.values = values;
      await this.#run(example.about);
    });
  }

  /** Gives its number. Only the latest opening counts. */
  #beginOpening(): number {
    this.#reader?.end();
    return ++this.#openings;
  }

  /** Says whether it opened. If not, the open grid and its result stay. */
  async #open(source: Source, origin: Origin): Promise<boolean> {
    const { name } = orderFor(source);
    this.#chosen = [source.files, origin];
    this.#reading.values = source.reading;
    this.#readAgain.textContent = `Read ${name} again`;
    const opening = this.#beginOpening();
    const engine = new Engine();
    this.#reader = engine;
    this.#announce({ reading: `Reading ${name}…` });
    const outcome = await this.#attempt(() => read(engine, source));
    if (opening !== this.#openings) return false;
    this.#announce({ reading: undefined });
    if (!outcome) return false;
    const messages = messagesIn(outcome.stderr);
    if (outcome.grid && mainFiles(source.files).length > 1) {
      messages.push({ kind: "note", text: `of several files, only ${name} was opened as the grid` });
    }
    if (outcome.grid) this.#adopt(outcome.grid, origin);
    this.#tell(messages);
    return outcome.grid !== undefined;
  }

  #adopt(grid: Grid, origin: Origin): void {
    const isReadAgain = grid.source.files === this.#grid?.source.files;
    if (!isReadAgain) this.#form.clear();
    this.#origin = origin;
    this.#form.suit(grid.scene.shape.length > 2);
    this.#tools.reset(grid.scene, isReadAgain, origin.drawing);
    if (origin.drawing) this.#form.choose(JOBS.label);
    markExample(origin.example);
    this.#showGrid(grid);
    this.#map.fit();
  }

  #showGrid(grid: Grid): void {
    this.#running?.engine.end();
    this.#grid = grid;
    this.#about.textContent = "";
    fill(byId("facts", HTMLElement), ...describe(grid));
    this.#map.show(grid.scene, grid.facts);
    this.#showResult(undefined, "Pick a job, and run it");
  }

  /** Reads the drawing again, one stroke at a time, and of those that wait only the latest. */
  async #redraw(isLifted: boolean): Promise<void> {
    const stroke = ++this.#strokes;
    this.#redraws = this.#redraws.then(async () => {
      const { drawing } = this.#tools;
      if (!drawing || !this.#grid || stroke !== this.#strokes) return;
      const source = { files: [drawing.file], reading: this.#grid.source.reading };
      const outcome = await this.#attempt(() => read(new Engine(), source));
      if (!outcome?.grid || drawing !== this.#tools.drawing) return;
      this.#chosen = [source.files, this.#origin];
      this.#showGrid(outcome.grid);
      if (isLifted && !this.#form.job.isSearch) void this.#run();
    });
    await this.#redraws;
  }

  async #runByHand(): Promise<void> {
    // On a phone, the map is above the controls.
    byId("status", HTMLElement).scrollIntoView({ block: "nearest" });
    await this.#run();
  }

  async #run(about = ""): Promise<void> {
    const grid = this.#grid;
    if (!grid) return;
    const { job, fields } = this.#form;
    const run = prepare(grid, job, fields.values, this.#tools.lands, this.#origin.isMadeHere);
    const lacking = lack(run);
    if (lacking) {
      this.#tell([{ kind: "error", text: lacking }]);
      return;
    }
    // A search gives its best first, which stays if this job is refused.
    if (this.#running?.hasRegion) {
      this.#askToStop();
      await this.#finished;
      if (this.#grid !== grid) return;
    }
    this.#finished = this.#carryOut(run, about);
    await this.#finished;
  }

  async #carryOut(run: Run, about: string): Promise<void> {
    const { grid, job } = run;
    this.#tell([]);
    this.#running?.engine.end();
    const keepsBest = job === JOBS.best;
    const running = { engine: new Engine(), keepsBest, hasRegion: false, hasDrawn: false, isStopping: false };
    this.#running = running;
    this.#told = running;
    this.#about.textContent = about;
    this.#announce({ running: `Running ${job.name}…` });
    this.#showRunning(true);
    const onProgress = (progress: Progress) => this.#showProgress(running, grid, progress);
    const outcome = await this.#attempt(() => running.engine.command(wordsToRun(run), filesOf(run.order), onProgress));
    if (this.#running !== running) return;
    this.#running = undefined;
    this.#announce({ running: undefined });
    this.#showRunning(false);
    if (this.#grid === grid) this.#finish(run, running, outcome);
  }

  #showRunning(isRunning: boolean): void {
    const hadFocus = document.activeElement === this.#stop;
    this.#stop.hidden = !isRunning;
    this.#stop.textContent = "Stop";
    // A screen reader waits for the end, rather than read out each step.
    this.#headline.ariaBusy = isRunning ? "true" : null;
    if (hadFocus && !isRunning) this.#map.element.querySelector("canvas")?.focus();
  }

  #showProgress(running: Running, grid: Grid, progress: Progress): void {
    if ("text" in progress) {
      this.#announce({ running: progress.text });
      return;
    }
    running.hasDrawn = true;
    if ("scene" in progress) {
      this.#map.show(progress.scene, grid.facts);
      this.#showResult(undefined, progress.scene.title);
      this.#announce({ running: undefined });
      return;
    }
    if (!running.hasRegion) {
      this.#map.show(grid.scene, grid.facts);
      this.#showResult(undefined, "Stopped");
    }
    running.hasRegion = true;
    this.#map.showRegions(progress.regions);
  }

  /** A search that may have a region is asked for it. Anything else, or a second press, ends the work at once. */
  #askToStop(): void {
    const running = this.#running;
    if (!running) return;
    if (running.isStopping || !running.keepsBest) running.engine.end();
    else running.engine.interrupt();
    running.isStopping = true;
    this.#stop.textContent = "Stop at once";
  }

  #finish(run: Run, running: Running, outcome?: Outcome<Exit>): void {
    const isInterrupted = outcome?.reply?.status === INTERRUPTED;
    const isRefused = outcome?.reply?.status === FAILED && !running.hasDrawn;
    const isNews = ({ kind, text }: Message) => (kind === "error" ? !isInterrupted : text !== outcome?.scene?.title);
    const messages = messagesIn(outcome?.stderr ?? "").filter(isNews);
    if (outcome?.scene && (outcome.reply?.status === 0 || isInterrupted)) {
      const result = new Result(run, outcome, this.#map, (more) => this.#tell(more));
      this.#showResult(result, outcome.scene.title);
      if (isInterrupted) messages.push({ kind: "note", text: "stopped; this is the best that was found so far" });
    } else if (!isRefused || !this.#result) {
      this.#map.show(run.grid.scene, run.grid.facts);
      this.#showResult(undefined, running.isStopping ? "Stopped" : "No result");
    }
    // The cause of a file's not opening stays in sight.
    if (outcome && this.#told === running) this.#tell(messages);
  }

  #showResult(result: Result | undefined, title: string): void {
    this.#result?.table?.end();
    this.#result = result;
    this.#announce({ title });
    fill(byId("result", HTMLElement), result?.element);
  }

  #click(place: Place): void {
    const { scene } = this.#map;
    if (!scene) return;
    if (this.#form.job === JOBS.fill) {
      const { fields } = this.#form;
      fields.values = { ...fields.values, why: coordinatesOf(scene, place).join() };
      void this.#run();
    } else if (this.#result?.table) {
      const id = idAt(scene, indexOf(scene, place));
      this.#map.select(id);
      void this.#result.table.select(id);
    }
  }

  #announce(change: News): void {
    const { reading, running, title = "" } = Object.assign(this.#news, change);
    this.#headline.textContent = reading ?? running ?? title;
  }

  #tell(messages: Message[]): void {
    this.#told = undefined;
    const controls = (flag: string) => {
      const fields = [this.#form.fields, this.#reading].find((some) => some.has(flag));
      return fields && (() => fields.focus(flag));
    };
    fill(byId("messages", HTMLElement), ...messages.map((message) => showMessage(message, controls)));
  }

  /** Gives nothing if the work was ended, or failed for a cause that it then shows. */
  async #attempt<Value>(work: () => Promise<Value>): Promise<Value | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Ended) return undefined;
      this.#announce({ reading: undefined, title: this.#news.title ?? "No grid is open" });
      this.#tell([{ kind: "error", text: messageOf(error) }]);
      return undefined;
    }
  }
}

export function startExploring(): void {
  void new Explorer().openExample(EXAMPLES[0]);
}
