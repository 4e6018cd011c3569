// What a click or a drag on the map does.

import { button, type Child, element, fill } from "../dom.ts";
import { EXCLUDED, REQUIRED, type Scene, sidesOf } from "../map/scene.ts";
import type { Brush, MapView } from "../map/view.ts";
import { type Job, JOBS } from "./jobs.ts";
import { type Drawing, Lands } from "./painting.ts";

/** The brush starts at this share of the grid's longer side. */
const BRUSH_SHARE = 1 / 80;
const LANDS: Partial<Record<string, number>> = { Require: REQUIRED, Exclude: EXCLUDED, Erase: 0 };

export class Tools {
  lands = new Lands();
  drawing?: Drawing;

  readonly #row: HTMLElement;
  readonly #map: MapView;
  readonly #onDrawn: (isLifted: boolean) => void;
  readonly #side = element("input", { type: "number", min: "1" });
  readonly #pen = element("input", { type: "number", step: "any", value: "1" });
  readonly #options = element("span", { className: "row" });
  #tool = "Move";
  #job = JOBS.best;
  #scene?: Scene;

  constructor(row: HTMLElement, map: MapView, onDrawn: (isLifted: boolean) => void) {
    this.#row = row;
    this.#map = map;
    this.#onDrawn = onDrawn;
  }

  /** For another grid, or the same one read in another way. */
  reset(scene: Scene, isReadAgain: boolean, drawing?: Drawing): void {
    const { rows, cols } = sidesOf(scene);
    if (!isReadAgain || String(scene.shape) !== String(this.#scene?.shape)) this.lands = new Lands();
    this.#scene = scene;
    this.drawing = drawing;
    this.#tool = drawing ? "Pen" : "Move";
    this.#side.valueAsNumber = Math.ceil(Math.max(rows, cols) * BRUSH_SHARE);
    this.suit(this.#job);
  }

  suit(job: Job): void {
    this.#job = job;
    const paintsLands = job === JOBS.best && this.#scene?.shape.length === 2;
    const names = ["Move", ...(this.drawing ? ["Pen"] : []), ...(paintsLands ? Object.keys(LANDS) : [])];
    const choices = names.map((name) => {
      const checked = name === (names.includes(this.#tool) ? this.#tool : "Move");
      const radio = element("input", { type: "radio", name: "tool", checked, onchange: () => this.#pick(name) });
      return element("label", {}, radio, name);
    });
    const tools = element("div", { className: "segments small", role: "radiogroup", ariaLabel: "Tool" }, ...choices);
    fill(this.#row, names.length > 1 && tools, this.#options);
    this.#map.showPainted(paintsLands ? this.lands.cells : undefined);
    this.#pick(names.includes(this.#tool) ? this.#tool : "Move");
  }

  #pick(tool: string): void {
    this.#tool = tool;
    const land = LANDS[tool];
    const tip = (text?: string): Child => text && element("small", {}, text);
    if (land !== undefined) {
      this.#map.brush = this.#landBrush(land);
      const clear = button("Clear all", () => this.#clear(), "small");
      fill(this.#options, element("label", {}, "Brush, in cells ", this.#side), clear);
    } else if (tool === "Pen") {
      this.#map.brush = this.#penBrush();
      fill(this.#options, element("label", {}, "Value ", this.#pen), tip("Draw over it again to rub it out."));
    } else {
      this.#map.brush = undefined;
      fill(this.#options, tip(this.#job.tip));
    }
    this.#map.element.classList.toggle("painting", tool !== "Move");
  }

  #clear(): void {
    this.lands = new Lands();
    this.#map.showPainted(undefined);
  }

  #landBrush(land: number): Brush {
    return {
      dab: (place) => {
        const isFirst = !this.lands.cells;
        if (this.#scene)
          this.lands.dab(this.#scene, place, Math.max(1, Math.floor(this.#side.valueAsNumber) || 1), land);
        if (isFirst) this.#map.showPainted(this.lands.cells);
        this.#map.redraw();
      },
    };
  }

  #penBrush(): Brush {
    return {
      dab: (place) => {
        if (this.drawing?.dab(place, this.#pen.valueAsNumber || 0)) this.#onDrawn(false);
      },
      lift: () => {
        this.drawing?.lift();
        this.#onDrawn(true);
      },
    };
  }
}
