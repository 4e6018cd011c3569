// A map of a scene, with its buttons, legend, scale bar and slice slider.

import { button, element, fill } from "../dom.ts";
import type { Cell } from "../engine/requests.ts";
import { drawCursor, drawLattice, drawSites, drawValues } from "./annotations.ts";
import { Camera, clamp } from "./camera.ts";
import { distance, type Point, type Target, watchGestures, ZOOM_STEP } from "./gestures.ts";
import { type CellMetres, legendOf, scaleBar } from "./key.ts";
import { hidesResult, type Marks, marksOf, marksOfRegions } from "./marks.ts";
import { type Layers, Pixels } from "./pixels.ts";
import { type Box, type Colour, coordinatesOf, indexOf, type Place, type Scene, sidesOf, textAt } from "./scene.ts";

/** A region that is zoomed to has this many times its sides in view. */
const ROOM_ROUND_A_REGION = 3;

export interface MapWords {
  map: string;
  zoomIn: string;
  zoomOut: string;
  fit: string;
}

export const MAP_WORDS: MapWords = {
  map: "Map. The arrow keys move a cursor, Enter clicks, plus and minus zoom, and 0 shows it all.",
  zoomIn: "Zoom in",
  zoomOut: "Zoom out",
  fit: "Fit",
};

/** Where a grid lies, as far as that is known. */
export interface Ground {
  cell_metres: CellMetres | null;
  /** In GDAL's order. */
  transform: [number, number, number, number, number, number] | null;
}

export interface Brush {
  dab(place: Place): void;
  lift?(): void;
}

export class MapView {
  readonly element: HTMLElement;
  /** With one, a drag paints. */
  brush?: Brush;
  onClick?: (place: Place) => void;

  readonly #canvas = element("canvas", { tabIndex: 0, role: "application" });
  readonly #cells = element("canvas");
  readonly #legend = element("ul", { className: "legend" });
  readonly #readout = element("output", { className: "readout", ariaLive: "off" });
  readonly #bar = element("span");
  readonly #barLabel = element("span");
  readonly #slider = element("input", { type: "range", min: "0", ariaLabel: "Slice" });
  readonly #sliceLabel = element("span");
  readonly #sliceRow = element("div", { className: "slices", hidden: true }, this.#sliceLabel, this.#slider);
  readonly #camera = new Camera();
  #pixels?: Pixels;
  #layers?: Layers;
  #ground?: Ground;
  #painted?: Uint8Array;
  #preview?: Marks;
  #cursor?: Place;
  #isDue = false;

  constructor(words: MapWords) {
    const zoomIn = button("+", () => this.#zoom(ZOOM_STEP));
    const zoomOut = button("−", () => this.#zoom(1 / ZOOM_STEP));
    zoomIn.ariaLabel = words.zoomIn;
    zoomOut.ariaLabel = words.zoomOut;
    this.#canvas.ariaLabel = words.map;
    const fit = button(words.fit, () => this.fit());
    const bar = element("div", { className: "scale-bar" }, this.#bar, this.#barLabel);
    const zoom = element("div", { className: "zoom" }, bar, zoomIn, zoomOut, fit);
    const key = element("div", { className: "key" }, this.#legend, this.#readout, zoom);
    this.element = element("div", { className: "map" }, this.#canvas, key, this.#sliceRow);

    this.#slider.oninput = () => this.#showSlice(this.#slider.valueAsNumber);
    this.#canvas.onblur = () => this.#moveCursor(undefined);
    watchGestures(this.#canvas, this.#gestures());
    new ResizeObserver(() => this.#resize()).observe(this.#canvas);
  }

  get scene(): Scene | undefined {
    return this.#layers?.scene;
  }

  /** The view stays as it is if the last scene had the same shape, unless its slice has none of the result. */
  show(scene: Scene, ground?: Ground): void {
    const { slices, rows, cols } = sidesOf(scene);
    const isSameShape = String(this.scene?.shape) === String(scene.shape);
    const lastSlice = this.#layers?.slice ?? 0;
    const slice = isSameShape && !hidesResult(scene, lastSlice) ? lastSlice : scene.slice;
    this.#layers = { scene, slice: 0, lands: [], selected: 0 };
    this.#ground = ground;
    this.#preview = undefined;
    if (!isSameShape) this.#moveCursor(undefined);
    this.#camera.setGrid(rows, cols);
    this.#sliceRow.hidden = scene.shape.length < 3;
    this.#slider.max = String(slices - 1);
    this.showPainted(this.#painted);
    this.#showSlice(slice ?? 0);
  }

  /** Required and excluded cells, over the scene's own. */
  showPainted(painted?: Uint8Array): void {
    this.#painted = painted;
    if (!this.#layers) return;
    const { scene } = this.#layers;
    // The scene has the painted cells too, which would show through once they are rubbed out.
    const given = new Uint8Array(scene.lands);
    for (let index = 0; painted && index < given.length; index++) if (painted[index]) given[index] = 0;
    this.#layers.lands = [given, painted ?? new Uint8Array()].filter((plane) => plane.length > 0);
    const lands: [Colour, string][] = [
      [scene.colours.required, "required"],
      [scene.colours.excluded, "excluded"],
    ];
    fill(this.#legend, ...legendOf(scene, painted ? lands : []));
    this.redraw();
  }

  /** The best regions so far, in place of the scene's result. */
  showRegions(regions: Cell[][]): void {
    if (!this.#layers) return;
    this.#preview = marksOfRegions(this.#layers.scene, regions, this.#preview);
    this.#layers.marks = this.#preview;
    this.redraw();
  }

  select(id: number): void {
    if (this.#layers) this.#layers.selected = id;
    this.redraw();
  }

  /** Of a site, the box is known here. Of a volume, the nearest slice that holds the region is shown. */
  zoomTo(id: number, box = this.#layers?.marks?.boxes.get(id), slices?: [first: number, end: number]): void {
    if (slices) this.#showSlice(Math.floor((slices[0] + slices[1]) / 2));
    if (box) this.#showBox(box);
  }

  fit(): void {
    this.#camera.fit();
    this.redraw();
  }

  redraw(): void {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => this.#draw());
  }

  #showBox(box: Box): void {
    this.#camera.show(box, ROOM_ROUND_A_REGION);
    this.redraw();
  }

  #showSlice(slice: number): void {
    if (!this.#layers) return;
    this.#layers.slice = slice;
    this.#layers.marks = marksOf(this.#layers.scene, slice);
    this.#slider.value = String(slice);
    this.#sliceLabel.textContent = this.#sliceRow.hidden ? "" : `Slice ${slice} (0 to ${this.#slider.max})`;
    this.#moveCursor(this.#cursor && { ...this.#cursor, slice });
  }

  #resize(): void {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (width === 0 || height === 0) return;
    this.#canvas.width = Math.round(width * devicePixelRatio);
    this.#canvas.height = Math.round(height * devicePixelRatio);
    this.#cells.width = width;
    this.#cells.height = height;
    this.#pixels = new Pixels(width, height);
    this.#camera.resize(width, height);
    this.#draw();
  }

  #draw(): void {
    this.#isDue = false;
    const camera = this.#camera;
    const context = this.#canvas.getContext("2d");
    if (!this.#layers || !this.#pixels || !context) return;
    this.#pixels.paint(camera, this.#layers);
    this.#cells.getContext("2d")?.putImageData(this.#pixels.image, 0, 0);

    context.setTransform(this.#canvas.width / camera.width, 0, 0, this.#canvas.height / camera.height, 0, 0);
    context.clearRect(0, 0, camera.width, camera.height);
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#cells, 0, 0);
    drawLattice(context, camera, this.#layers);
    drawValues(context, camera, this.#layers, this.#pixels);
    drawSites(context, camera, this.#layers);
    if (this.#cursor) drawCursor(context, camera, this.#cursor);

    const { pixels, label } = scaleBar(camera.scale, this.#ground?.cell_metres ?? null);
    this.#bar.style.width = `${pixels}px`;
    this.#barLabel.textContent = label;
  }

  #zoom(factor: number, about?: Point): void {
    this.#camera.zoom(factor, about?.x, about?.y);
    if (!about && this.#cursor) this.#camera.reveal(this.#cursor.row, this.#cursor.col);
    this.redraw();
  }

  #placeAt({ x, y }: Point): Place | undefined {
    if (!this.#layers) return undefined;
    const { rows, cols } = sidesOf(this.#layers.scene);
    const row = Math.floor(this.#camera.rowAt(y));
    const col = Math.floor(this.#camera.colAt(x));
    return row >= 0 && row < rows && col >= 0 && col < cols ? { slice: this.#layers.slice, row, col } : undefined;
  }

  /** The first key puts the cursor in the middle of the view. */
  #stepCursor(down: number, across: number, share: number): void {
    if (!this.#layers) return;
    const camera = this.#camera;
    const { rows, cols } = sidesOf(this.#layers.scene);
    const stride = Math.max(1, Math.round((share * camera.width) / camera.scale));
    const row = this.#cursor ? this.#cursor.row + down * stride : Math.floor(camera.rowAt(camera.height / 2));
    const col = this.#cursor ? this.#cursor.col + across * stride : Math.floor(camera.colAt(camera.width / 2));
    const cursor = { slice: this.#layers.slice, row: clamp(row, 0, rows - 1), col: clamp(col, 0, cols - 1) };
    camera.reveal(cursor.row, cursor.col);
    this.#moveCursor(cursor);
  }

  #moveCursor(cursor?: Place): void {
    this.#cursor = cursor;
    // A screen reader is told of each step, but not of each move of the mouse.
    this.#readout.ariaLive = cursor ? "polite" : "off";
    this.#describe(cursor);
    this.redraw();
  }

  #describe(place?: Place): void {
    if (!place || !this.#layers) {
      fill(this.#readout);
      return;
    }
    const { scene, marks } = this.#layers;
    const id = marks?.ids[indexOf(scene, { ...place, slice: 0 })];
    fill(
      this.#readout,
      `(${coordinatesOf(scene, place).join(", ")}) `,
      element("b", {}, textAt(scene, indexOf(scene, place))),
      Boolean(id) && marks?.style !== "outlines" && ` · #${id ?? 0}`,
      this.#ground?.transform && ` · ${onMap(this.#ground.transform, place)}`,
    );
  }

  #click(place?: Place): void {
    if (!place) return;
    this.#describe(place);
    if (!this.brush) return this.onClick?.(place);
    this.brush.dab(place);
    this.brush.lift?.();
  }

  #stroke(from: Point, to: Point): void {
    const dabs = Math.ceil((2 * distance(from, to)) / this.#camera.scale) || 1;
    for (let dab = 0; dab <= dabs; dab++) {
      const along = dab / dabs;
      const place = this.#placeAt({ x: from.x + along * (to.x - from.x), y: from.y + along * (to.y - from.y) });
      if (place) this.brush?.dab(place);
    }
  }

  #gestures(): Target {
    return {
      isPainting: () => this.brush !== undefined,
      pan: (across, down) => {
        this.#camera.pan(across, down);
        this.redraw();
      },
      zoom: (factor, about) => this.#zoom(Number.isFinite(factor) ? factor : 1, about),
      fit: () => this.fit(),
      hover: (point) => this.#describe(point ? this.#placeAt(point) : this.#cursor),
      step: (down, across, share) => this.#stepCursor(down, across, share),
      click: (point) => this.#click(point ? this.#placeAt(point) : this.#cursor),
      paint: (from, to) => this.#stroke(from, to),
      endPainting: () => this.brush?.lift?.(),
    };
  }
}

/** The middle of a cell, with the digits that tell it from its neighbours. */
function onMap(transform: NonNullable<Ground["transform"]>, { row, col }: Place): string {
  const [west, xPerCol, xPerRow, north, yPerCol, yPerRow] = transform;
  const decimals = clamp(1 - Math.floor(Math.log10(Math.hypot(xPerCol, yPerCol))), 0, 12);
  const x = west + (col + 0.5) * xPerCol + (row + 0.5) * xPerRow;
  const y = north + (col + 0.5) * yPerCol + (row + 0.5) * yPerRow;
  return `x ${x.toFixed(decimals)}, y ${y.toFixed(decimals)}`;
}
