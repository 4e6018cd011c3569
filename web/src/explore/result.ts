// What goes with a result on the map: its table, its files, and the command and the Python that give it.

import { button, copyButton, download, element, listing, messageOf } from "../dom.ts";
import { Engine } from "../engine/engine.ts";
import type { Exit, Files, Outcome } from "../engine/requests.ts";
import type { MapView } from "../map/view.ts";
import { type Format, JOBS } from "./jobs.ts";
import { type Message, messagesIn } from "./messages.ts";
import { commandLine, filesOf, outputName, OUTPUTS, outputWords, wordsOf } from "./order.ts";
import { pythonFor } from "./python.ts";
import { formatsOf, type Run } from "./run.ts";
import { TableView } from "./table.ts";

const FORMAT_NAMES: Record<Format, string> = { tif: "GeoTIFF", geojson: "GeoJSON", csv: "CSV", png: "PNG" };
const MOST_PRINTED_CHARACTERS = 20_000;

export class Result {
  readonly element: HTMLElement;
  readonly table?: TableView;
  readonly #run: Run;
  readonly #written: Files;
  readonly #tell: (messages: Message[]) => void;

  constructor(run: Run, outcome: Outcome<Exit>, map: MapView, tell: (messages: Message[]) => void) {
    const { grid, job, values, order, madeHere } = run;
    this.#run = run;
    this.#written = outcome.written;
    this.#tell = tell;
    const csv = job.hasTable?.(values) ? this.#written.get(this.#path("csv")) : undefined;
    this.table = csv && new TableView(csv, job === JOBS.count ? undefined : (id, fields) => pick(map, id, fields));

    const downloads = formatsOf(run).map((format) => {
      const made: HTMLButtonElement = button(FORMAT_NAMES[format], () => this.#download(format, made), "small");
      return made;
    });
    const inputs = madeHere.map((file) => button(file.name, () => download(file), "small"));
    const printed = outcome.stdout.slice(0, MOST_PRINTED_CHARACTERS);
    this.element = element(
      "div",
      {},
      this.table?.element,
      element("div", { className: "row" }, element("h3", {}, "Download"), ...downloads),
      snippet("The same in a shell", commandLine(job, order), "command"),
      snippet("The same in Python", pythonFor(job, order, grid), "python"),
      inputs.length > 0 && element("div", { className: "row" }, "Both read what you made here:", ...inputs),
      element(
        "details",
        { id: "printed", open: Boolean(values.sample) },
        element("summary", {}, "What the command prints"),
        listing(printed === outcome.stdout ? printed : `${printed}\n…`),
      ),
    );
  }

  #path(format: Format): string {
    return OUTPUTS + outputName(this.#run.job, this.#run.order, format);
  }

  /** A job that is no search is run again for each file, since most are never wanted. */
  async #download(format: Format, pressed: HTMLButtonElement): Promise<void> {
    const { job, order } = this.#run;
    if (pressed.ariaBusy) return;
    pressed.ariaBusy = "true";
    try {
      let written = this.#written;
      if (!written.has(this.#path(format))) {
        const words = [job.name, ...wordsOf(order), ...outputWords(job, order, format)];
        const outcome = await new Engine().command(words, filesOf(order));
        this.#tell(messagesIn(outcome.stderr));
        written = outcome.reply?.status === 0 ? outcome.written : new Map<string, Blob>();
      }
      // A GeoTIFF may have a file beside it.
      for (const [path, blob] of written) {
        if (path.startsWith(this.#path(format))) download(new File([blob], path.slice(OUTPUTS.length)));
      }
    } catch (error) {
      this.#tell([{ kind: "error", text: messageOf(error) }]);
    } finally {
      pressed.ariaBusy = null;
    }
  }
}

function pick(map: MapView, id: number, fields: Partial<Record<string, string>>): void {
  const ends = Object.entries(fields).flatMap(([name, field]) => (name.startsWith("bbox-") ? Number(field) : []));
  const [left = 0, top = 0, first] = ends.slice(0, ends.length / 2).reverse();
  const [right = 0, bottom = 0, end = 0] = ends.slice(ends.length / 2).reverse();
  map.select(id);
  map.zoomTo(
    id,
    ends.length > 0 ? { top, left, bottom, right } : undefined,
    first === undefined ? first : [first, end],
  );
  map.element.scrollIntoView({ block: "nearest" });
}

function snippet(heading: string, text: string, id: string): HTMLElement {
  const row = element("div", { className: "row" }, element("h3", {}, heading), copyButton(text));
  return element("div", { id, className: "snippet" }, row, listing(text));
}
