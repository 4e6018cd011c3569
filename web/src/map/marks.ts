// The result on one plane of a scene.

import type { Cell } from "../engine/requests.ts";
import { type Box, type Scene, sidesOf } from "./scene.ts";

/** A result of more cells is large enough to show without a list of them. */
const MOST_LISTED = 200_000;

export interface Marks {
  style: NonNullable<Scene["marking"]>;
  /** For each cell of the plane. */
  ids: Uint32Array;
  /** The cells with an id, if they are few. Each then gets a pixel, however far out the view is. */
  listed: number[];
  /** Of sites, by id. */
  boxes: Map<number, Box>;
}

function idsOf(scene: Scene, slice: number): Uint32Array {
  const { rows, cols } = sidesOf(scene);
  return new Uint32Array(scene.ids).subarray(slice * rows * cols, (slice + 1) * rows * cols);
}

/** Whether the result lies wholly in other slices. */
export function hidesResult(scene: Scene, slice: number): boolean {
  return scene.shape.length > 2 && !idsOf(scene, slice).some(Boolean) && new Uint32Array(scene.ids).some(Boolean);
}

export function marksOf(scene: Scene, slice: number): Marks | undefined {
  if (!scene.marking) return undefined;
  const { cols } = sidesOf(scene);
  const ids = idsOf(scene, slice);
  const marks: Marks = { style: scene.marking, ids, listed: [], boxes: new Map() };
  if (marks.style !== "sites" && marks.style !== "outlines") return marks;
  for (let index = 0; index < ids.length; index++) {
    if (ids[index] === 0) continue;
    if (marks.style === "outlines" && marks.listed.length > MOST_LISTED) break;
    add(marks, index, cols);
  }
  return withoutLongList(marks);
}

/** The regions of a search that is under way. It reuses the memory of the last such marks. */
export function marksOfRegions(scene: Scene, regions: Cell[][], last?: Marks): Marks {
  const { rows, cols } = sidesOf(scene);
  const ids = last?.ids.fill(0) ?? new Uint32Array(rows * cols);
  const marks: Marks = { style: "sites", ids, listed: [], boxes: new Map() };
  for (const [rank, cells] of regions.entries()) {
    for (const [row, col] of cells) {
      ids[row * cols + col] = rank + 1;
      add(marks, row * cols + col, cols);
    }
  }
  return withoutLongList(marks);
}

function add(marks: Marks, index: number, cols: number): void {
  if (marks.listed.length <= MOST_LISTED) marks.listed.push(index);
  if (marks.style !== "sites") return;
  const id = marks.ids[index] ?? 0;
  const row = Math.floor(index / cols);
  const col = index % cols;
  const box = marks.boxes.get(id) ?? { top: row, left: col, bottom: row, right: col };
  box.top = Math.min(box.top, row);
  box.left = Math.min(box.left, col);
  box.bottom = Math.max(box.bottom, row + 1);
  box.right = Math.max(box.right, col + 1);
  marks.boxes.set(id, box);
}

function withoutLongList(marks: Marks): Marks {
  return marks.listed.length > MOST_LISTED ? { ...marks, listed: [] } : marks;
}
