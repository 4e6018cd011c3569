// A table of regions that sorts by any column, a page at a time.

import { wrap } from "comlink";

import { button, element, fill } from "../dom.ts";
import type { Table } from "./table-worker.ts";
import TableWorker from "./table-worker.ts?worker&inline";

const PAGE_ROWS = 50;
const FRACTION_DIGITS = 7;

/** Gets a region's id, and its fields by column. */
type OnPick = (id: number, fields: Partial<Record<string, string>>) => void;

export class TableView {
  readonly element = element("div", { className: "table" });
  readonly #worker = new TableWorker();
  readonly #table = wrap<Table>(this.#worker);
  readonly #head = element("tr");
  readonly #body = element("tbody");
  readonly #scroller = element("div", { className: "scroller" });
  readonly #range = element("span");
  readonly #previous = button("Previous", () => this.#turn(this.#start - PAGE_ROWS), "small");
  readonly #next = button("Next", () => this.#turn(this.#start + PAGE_ROWS), "small");
  readonly #onPick?: OnPick;
  readonly #loaded: Promise<void>;
  #columns: string[] = [];
  #length = 0;
  #start = 0;
  #selected = 0;

  /** With `onPick`, each row is a region on the map. */
  constructor(csv: Blob, onPick?: OnPick) {
    this.#onPick = onPick;
    this.#loaded = this.#load(csv);
  }

  /** Turns to a region's row, and marks it. */
  async select(id: number): Promise<void> {
    await this.#loaded;
    this.#selected = id;
    const place = await this.#table.placeOf(id);
    await this.#turn(place < 0 ? this.#start : place - (place % PAGE_ROWS));
    const row = this.#body.querySelector<HTMLElement>("[aria-current]");
    // `scrollIntoView` would take the map out of sight.
    if (row) this.#scroller.scrollTop = row.offsetTop - this.#scroller.clientHeight / 2;
  }

  end(): void {
    this.#worker.terminate();
  }

  async #load(csv: Blob): Promise<void> {
    const { columns, length } = await this.#table.load(csv);
    if (length === 0) return;
    this.#columns = columns;
    this.#length = length;
    const headings = columns.map((name, column) => {
      const heading: HTMLElement = element(
        "th",
        { scope: "col" },
        button(name, () => this.#sort(heading, column)),
      );
      return heading;
    });
    fill(this.#head, ...headings);
    fill(this.#scroller, element("table", {}, element("thead", {}, this.#head), this.#body));
    await this.#turn(0);
    const pager = element("div", { className: "row" }, this.#previous, this.#next, this.#range);
    fill(this.element, this.#scroller, length > PAGE_ROWS && pager);
  }

  /** The greatest come first, and at the next click the least. */
  async #sort(heading: HTMLElement, column: number): Promise<void> {
    const isDescending = heading.ariaSort !== "descending";
    for (const other of this.#head.children) other.ariaSort = null;
    heading.ariaSort = isDescending ? "descending" : "ascending";
    await this.#table.sort(column, isDescending);
    await this.#turn(0);
  }

  async #turn(start: number): Promise<void> {
    const rows = await this.#table.rows(start, PAGE_ROWS);
    this.#start = start;
    fill(this.#body, ...rows.map(({ id, fields }) => this.#row(id, fields)));
    this.#scroller.scrollTop = 0;
    const [first, last, all] = [start + 1, start + rows.length, this.#length].map((count) =>
      count.toLocaleString("en"),
    );
    this.#range.textContent = `${first ?? ""} to ${last ?? ""} of ${all ?? ""}`;
    const focused = document.activeElement;
    this.#previous.disabled = start === 0;
    this.#next.disabled = start + PAGE_ROWS >= this.#length;
    if (focused === this.#next && this.#next.disabled) this.#previous.focus();
    if (focused === this.#previous && this.#previous.disabled) this.#next.focus();
  }

  #row(id: number, fields: string[]): HTMLElement {
    const cells = fields.map((field) => element("td", {}, shortened(field)));
    const row = element("tr", { ariaCurrent: id === this.#selected ? "true" : null }, ...cells);
    if (!this.#onPick) return row;
    // The button is for the keyboard. Its click reaches the row.
    cells[0]?.replaceChildren(element("button", { className: "link", ariaLabel: `Show ${id} on the map` }, fields[0]));
    row.className = "region";
    row.onclick = () => {
      this.#selected = id;
      for (const other of this.#body.children) other.ariaCurrent = other === row ? "true" : null;
      this.#onPick?.(id, Object.fromEntries(this.#columns.map((name, column) => [name, fields[column]])));
    };
    return row;
  }
}

/** Fractions are rounded for reading, but never to fewer digits than their whole part has. */
function shortened(field: string): string {
  const whole = /^-?(\d{1,16})\.\d+$/.exec(field)?.[1];
  if (whole === undefined) return field;
  return String(Number(Number(field).toPrecision(Math.max(FRACTION_DIGITS, whole.length + 1))));
}
