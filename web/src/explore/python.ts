// An order as the Python that does the same.

import type { Grid } from "./grid.ts";
import type { Job } from "./jobs.ts";
import type { Order, Setting } from "./order.ts";

const LONGEST_LINE = 88;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const OFF_THE_MAP = "# A spacing takes the place of the map, so GeoJSON and shapefiles must become masks first.";
const CELL = /^\d+,\d+$/;

/** The settings of a call, of which each is used once. */
class Call {
  readonly #settings: Setting[];
  readonly #hasSymbols: boolean;

  constructor(settings: Setting[], hasSymbols: boolean) {
    this.#settings = [...settings];
    this.#hasSymbols = hasSymbols;
  }

  /** Removes a setting, and gives its value as it was typed. That of a switch is empty. */
  take(flag: string): string | undefined {
    const index = this.#settings.findIndex(({ option }) => option.flag === flag);
    return index < 0 ? undefined : this.#settings.splice(index, 1)[0]?.words.join(" ");
  }

  /** With the settings that are left as keywords. */
  write(start: string, ...positional: string[]): string {
    const keywords = this.#settings.map((setting) => {
      const { flag, keyword = flag.replaceAll("-", "_") } = setting.option;
      return `${keyword}=${this.#value(setting)}`;
    });
    const all = [...positional, ...keywords];
    const line = `${start}(${all.join(", ")})`;
    return line.length <= LONGEST_LINE ? line : `${start}(\n${all.map((item) => `    ${item},\n`).join("")})`;
  }

  #value({ option, words }: Setting): string {
    const [word] = words;
    if (word === undefined) return "True";
    if (word === "none" && option.flag !== "delimiter") return "None";
    if (option.isCell) return this.#cell(word);
    switch (option.flag) {
      case "header":
        return word === "yes" ? "True" : "False";
      case "gap":
        return word.endsWith("%") ? String(Number(`${word.slice(0, -1).trim()}e-2`)) : literal(word);
      case "at-least":
      case "at-most":
        return `{${words.map((quota) => this.#quota(quota)).join(", ")}}`;
    }
    const range = option.flag === "size" && /^(\d*)\.\.(\d*)$/.exec(word);
    if (range) return `range(${Number(range[1]) || 1}, ${range[2] ? Number(range[2]) + 1 : "grid.values.size + 1"})`;
    if (option.flag === "size" && word === "any") return "range(1, grid.values.size + 1)";
    const items = words.map(option.kind === "files" ? place : literal);
    return items.length > 1 ? `[${items.join(", ")}]` : items.join();
  }

  #cell(word: string): string {
    return this.#hasSymbols ? JSON.stringify(word) : literal(word);
  }

  #quota(quota: string): string {
    const split = quota.lastIndexOf("=");
    return `${this.#cell(quota.slice(0, split))}: ${literal(quota.slice(split + 1))}`;
  }
}

function literal(word: string): string {
  if (/^[-+]?(nan|inf)$/i.test(word)) return `float("${word}")`;
  return NUMBER.test(word) ? word.replace(/^([-+]?)0+(?=\d)/, "$1") : JSON.stringify(word);
}

function place(word: string): string {
  return CELL.test(word) ? tuple(word) : JSON.stringify(word);
}

function tuple(indices: string): string {
  return `(${(indices.match(/\d+/g) ?? []).map(literal).join(", ")})`;
}

export function pythonFor(job: Job, order: Order, { scene, facts }: Grid): string {
  const hasSymbols = scene.symbols !== null;
  const reading = new Call(order.reading, hasSymbols);
  const call = new Call(order.settings, hasSymbols);
  const cellSize = reading.take("cell-size");
  const lines = ["import omino", "", reading.write("grid = omino.read", JSON.stringify(order.name))];
  if (cellSize && facts.transform) lines.push(OFF_THE_MAP);
  if (cellSize) lines.push(`grid = omino.Raster(grid.values, ${spacing(cellSize)})`);

  // The command compares in the cells' own type, where a masked array would widen them.
  const typed = (limit: string) => (facts.dtype === "float32" ? `grid.values.dtype.type(${limit})` : limit);
  const tests = [
    [">", call.take("above")],
    ["<", call.take("below")],
  ].flatMap(([sign = "", limit]) => (limit ? `(grid.values ${sign} ${typed(literal(limit))})` : []));
  const mask = tests.length > 1 ? `(${tests.join(" & ")})` : tests[0];
  if (mask) lines.push(`grid = omino.Raster(${mask}.astype("uint8"), like=grid)`);
  return [...lines, jobLine(job, call)].join("\n");
}

/** Python takes one unit for all sides. */
function spacing(cellSize: string): string {
  const metres: Partial<Record<string, number>> = { km: 1e3, m: 1, cm: 1e-2, mm: 1e-3, um: 1e-6, µm: 1e-6, nm: 1e-9 };
  const sides = cellSize.split(",").map((side) => /^\s*([\d.]+(?:e[-+]?\d+)?)\s*(.*?)\s*$/i.exec(side) ?? []);
  const unit = sides.at(-1)?.[2] ?? "";
  const lengths = sides.map(([, length, own = ""]) => Number(length) * ((metres[own] ?? 1) / (metres[unit] ?? 1)));
  return `spacing=${lengths.length > 1 ? `(${lengths.join(", ")})` : lengths.join()}, unit=${JSON.stringify(unit)}`;
}

function jobLine({ name }: Job, call: Call): string {
  if (name === "best") {
    for (const several of ["sites", "top"]) {
      const count = call.take(several);
      if (count) return call.write(`sites = omino.${several}`, "grid", literal(count));
    }
    call.take("min-distance");
    return call.write("region = omino.best", "grid");
  }
  if (name === "fill") {
    const cell = call.take("why");
    return cell ? call.write("why = omino.why", "grid", tuple(cell)) : call.write("filled = omino.fill", "grid");
  }
  if (name === "count") {
    const samples = call.take("sample");
    if (samples) return call.write("sets = omino.sample_regions", "grid", literal(samples));
    if (call.take("inclusion") === "") return call.write("counts = omino.inclusion_counts", "grid");
    if (call.take("by-size") === "") return call.write("counts = omino.count_by_size", "grid");
  }
  const result = { label: "labels, count", sieve: "sieved", split: "blocks" }[name] ?? name;
  return call.write(`${result} = omino.${name}`, "grid");
}
