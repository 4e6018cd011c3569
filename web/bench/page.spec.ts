// The page's size and speed, beside the command's on one thread. docs/performance.md has the method.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, gzipSync } from "node:zlib";

import { expect, type Page } from "@playwright/test";

import { example, python, ROOT, shell, type Site, test } from "../tests/site.ts";

const ROUNDS = 5;
const FRAMES = 180;

const CASES: [string, string, Parameters<Site["set"]>[1]][] = [
  ["land.tif", "label", {}],
  ["terrain.tif", "label", { above: "0" }],
  ["specks.tif", "label", {}],
  ["valley.tif", "best", { size: "150ha", "shape-index": "1.2" }],
  ["valley.tif", "best", { size: "40ha", "shape-index": "1.2", top: "3", "min-distance": "1km" }],
  ["valley_resistance.tif", "best", { minimize: true, require: [example("valley_parks.geojson")] }],
  ["valley.tif", "best", { size: "500ha", "shape-index": "1.3" }],
  ["noise.tif", "best", { size: "100" }],
  ["noise.tif", "best", { size: "200" }],
  ["terrain.tif", "best", { size: "100" }],
];

function quantile(values: number[], share: number): number {
  return values.toSorted((one, other) => one - other)[Math.floor(share * (values.length - 1))] ?? NaN;
}

function row(...cells: (string | number)[]): void {
  console.log(`| ${cells.map((cell) => (typeof cell === "number" ? cell.toFixed(1) : cell)).join(" | ")} |`);
}

/** Without the lines in which regions that tie may differ. */
function untied(printed: string): string {
  return printed.replace(/^ *(mean|area) .*\n/gm, "");
}

function timed(work: () => void): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** From the event that starts some work to the frame after its last headline. */
function millisecondsToResult(page: Page, startingEvent: string): Promise<number> {
  return page.evaluate(async (type) => {
    await new Promise((resolve) => addEventListener(type, resolve, { once: true, capture: true }));
    const start = performance.now();
    do await new Promise(requestAnimationFrame);
    while (/…$|^[\d.]+ s:/.test(document.getElementById("headline")?.textContent ?? ""));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
  }, startingEvent);
}

/** The time between frames, while the map is dragged in a circle. */
async function frameMilliseconds(site: Site): Promise<number[]> {
  await site.map.hover();
  await site.page.mouse.down();
  const gaps = await site.map.evaluate(async (canvas, frames) => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    const times: number[] = [];
    for (let frame = 0; frame <= frames; frame++) {
      const clientX = x + width / 2 + 150 * Math.sin(frame / 10);
      const clientY = y + height / 2 + 150 * Math.cos(frame / 10) - 150;
      canvas.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
      await new Promise(requestAnimationFrame);
      times.push(performance.now());
    }
    return times.slice(1).map((time, index) => time - (times[index] ?? 0));
  }, FRAMES);
  await site.page.mouse.up();
  return gaps;
}

test("size", () => {
  const assets = join(ROOT, "web/dist/assets");
  row("Module", "kB", "With gzip", "With Brotli");
  for (const name of readdirSync(assets).filter((name) => name.endsWith(".wasm"))) {
    const bytes = readFileSync(join(assets, name));
    const forms = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)];
    row(name, ...forms.map((form) => String(Math.round(form.length / 1000))));
  }
});

test("speed", async ({ site, page }, info) => {
  const folder = info.outputPath();
  cpSync(example(""), folder, { recursive: true });
  python(readFileSync(join(import.meta.dirname, "make_grids.py"), "utf8"), folder);
  const open = async (name: string) => {
    const opening = millisecondsToResult(page, "change");
    await page.locator("#open").setInputFiles(join(folder, name));
    return opening;
  };
  await site.visit();
  await expect(page.locator("#command")).toBeVisible();

  row("Job", "Page, first ms", "Page, ms", "Command with a table and a picture, ms", "Ratio", "Bare, ms", "Ratio");
  for (const [grid, job, values] of CASES) {
    await open(grid);
    await site.set(job, values);
    const times: Record<"page" | "drawn" | "bare", number[]> = { page: [], drawn: [], bare: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const running = millisecondsToResult(page, "submit");
      await site.start();
      times.page.push(await running);
      await site.finish();
      await expect(page.locator("tbody tr").first()).toBeVisible();
      const command = `${await site.text("command")} --threads 1`;
      const printed = await site.text("printed");
      times.drawn.push(timed(() => shell(`${command} --table out.csv --picture out.png`, folder)));
      times.bare.push(timed(() => expect(untied(shell(command, folder).stdout)).toBe(untied(printed))));
    }
    const [onPage = 0, drawn = 0, bare = 0] = Object.values(times).map((some) => quantile(some, 0.5));
    row(await site.text("command"), times.page[0] ?? 0, onPage, drawn, onPage / drawn, bare, onPage / bare);
  }

  row("4096 x 4096", "Opening, ms", "Median frame, ms", "95% of frames, ms");
  const pan = async (view: string, opening: number | string) => {
    const gaps = await frameMilliseconds(site);
    row(view, opening, quantile(gaps, 0.5), quantile(gaps, 0.95));
  };
  await pan("Whole", await open("terrain.tif"));
  await site.run("label", { above: "0" });
  await pan("Whole, labelled", "");
  await page.getByRole("button", { name: "Show 2 on the map" }).click();
  await pan("Close up, with a region picked", "");
  await site.run("split", { tolerance: "200" });
  await page.getByRole("button", { name: "Fit" }).click();
  await pan("Whole, split", "");
});
