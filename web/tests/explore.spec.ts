// Opening grids, the map, and the course of a job.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { expect } from "@playwright/test";

import { example, python, shell, test } from "./site.ts";

const FIELD: [number, number] = [6, 8];

/** Seeded noise, on which a large region takes long to prove. */
function noise(side: number): { name: string; content: string } {
  let state = 1;
  const cell = () => (state = (state * 48_271) % 2_147_483_647) % 1000;
  const rows = Array.from({ length: side }, () => Array.from({ length: side }, cell).join());
  return { name: "noise.csv", content: rows.join("\n") };
}

test("it opens on a solved example, without Python or the detector of encodings", async ({ site, page }) => {
  await site.visit();
  await expect(site.headline).toHaveText("3 sites, 3 proven");
  await expect(page.locator("tbody tr")).toHaveCount(3);
  await expect(page.locator("#facts")).toContainText(/130 rows × 270 columns.*1,325 cells.*30 × 30 m.*EPSG:32633/);
  await expect(page.locator(".legend")).toContainText("nodata");
  await expect(page.locator(".scale-bar")).toHaveText(/^\d+ k?m$/);
  expect(site.requests.filter((address) => /pyodide|encoding/.test(address))).toEqual([]);
});

test("every example has a result", async ({ site, page }) => {
  await site.visit();
  const count = await page.locator("#examples option").count();
  for (let index = 2; index < count; index++) {
    const about = await page.locator("#about").textContent();
    await page.selectOption("#examples", { index });
    await expect(page.locator("#about")).not.toHaveText(new RegExp(`^(${about ?? ""})?$`));
    await expect(page.locator("#command")).toBeVisible();
    await expect(site.messages).not.toContainText(/Error|Warning/);
  }
});

test("a search shows its progress, and Stop keeps the best so far", async ({ site, page }, info) => {
  await site.visit();
  const grid = noise(150);
  await site.open(grid);
  const before = await site.map.screenshot();
  await site.set("best", { size: "2000", "time-limit": "none" });
  await site.start();
  await expect(site.headline).toHaveText(/^[\d.]+ s: score \d+, bound \d+, gap/);
  await expect.poll(async () => (await site.map.screenshot()).equals(before)).toBe(false);
  const shown = Number(/score (\d+)/.exec((await site.headline.textContent()) ?? "")?.[1]);
  await page.getByRole("button", { name: "Stop" }).click();
  await site.finish();

  await expect(site.messages).toContainText("best that was found so far");
  const sum = Number(/^sum (\d+) over 2000 cells, not proven/.exec((await site.headline.textContent()) ?? "")?.[1]);
  expect(sum).toBeGreaterThanOrEqual(shown);
  expect(String(await site.download("CSV"))).toContain("interrupt");
  writeFileSync(info.outputPath("region.tif"), await site.download("GeoTIFF"));
  writeFileSync(info.outputPath(grid.name), grid.content);
  const measured = shell("omino measure region.tif --intensity noise.csv --json", info.outputPath()).stdout;
  expect(JSON.parse(measured)).toMatchObject({ count: 1, regions: [{ size: 2000, intensity_sum: sum }] });
});

test("a job that is refused leaves the last result, or the best of a search so far", async ({ site, page }) => {
  await site.visit();
  await site.open(noise(150));
  await site.set("best", { size: "2000", "time-limit": "none" });
  await site.start();
  await expect(site.headline).toHaveText(/^[\d.]+ s: score/);
  for (const size of ["20x", "30y"]) {
    await site.set("best", { size });
    await site.start();
    await expect(page.getByRole("alert")).toContainText(size);
    await expect(site.headline).toContainText("over 2000 cells, not proven");
    await expect(page.locator("tbody tr")).toHaveCount(1);
  }
});

test("Stop ends a count, and the next job runs", async ({ site, page }) => {
  await site.visit();
  await site.open(noise(12));
  await site.set("count", {});
  await site.start();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(site.headline).toHaveText("Stopped");
  await site.run("count", { size: "2" });
  await expect(site.headline).toHaveText("264 connected sets of 2 cells");
});

test("painted cells are required and excluded", async ({ site, page }, info) => {
  await site.visit();
  await site.open(example("field.txt"));
  await site.set("best", { size: "9" });
  await page.getByRole("radio", { name: "Require" }).check();
  await site.map.click({ position: await site.pointOf(FIELD, 5, 0) });
  await page.getByRole("radio", { name: "Exclude" }).check();
  await page.getByLabel("Brush").fill("3");
  await site.map.click({ position: await site.pointOf(FIELD, 3, 2) });
  await site.start();
  await site.finish();

  const command = await site.text("command");
  expect(command).toBe("omino best field.txt --size 9 --require 5,0 --exclude excluded.npy");
  const folder = info.outputPath();
  writeFileSync(join(folder, "excluded.npy"), await site.download("excluded.npy"));
  const printed = shell(`cp ${example("field.txt")} . && ${command} --threads 1`, folder).stdout;
  expect(await site.text("printed")).toBe(printed);
  expect(printed).toContain(`sum ${python(`${await site.text("python")}\nprint(region.sum)`, folder).trim()} `);
  expect(python("import numpy; print(numpy.load('excluded.npy')[2:5, 1:4].sum())", folder)).toBe("9\n");

  await page.getByText("How the file is read").click();
  await page.locator("#reading-nodata").fill("-1");
  await page.getByRole("button", { name: "Read field.txt again" }).click();
  await expect(site.headline).toHaveText("Pick a job, and run it");
  await site.run("best");
  expect(await site.text("command")).toContain("--require 5,0 --exclude excluded.npy");
});

test("a click explains a leak, and the pointer tells a value", async ({ site, page }) => {
  await site.visit();
  await site.open(example("walls.txt"));
  await site.set("fill", {});
  await site.map.hover({ position: await site.pointOf([6, 12], 1, 1) });
  await expect(page.locator(".readout")).toHaveText("(1, 1) #");
  await site.map.click({ position: await site.pointOf([6, 12], 3, 9) });
  await expect(site.headline).toHaveText("(3, 9) is open: a path of 4 cells leads to the outside");
});

test("the table sorts, and is linked to the map both ways", async ({ site, page }) => {
  await site.visit();
  await site.open({ name: "a.txt", content: "#.##.......\n.....######\n#########..\n" });
  await site.run("label");
  const column = (index: number) => page.locator(`tbody td:nth-child(${index})`);
  await page.getByRole("button", { name: "size", exact: true }).click();
  await expect(column(3)).toHaveText(["15", "2", "1"]);
  await page.getByRole("button", { name: "size", exact: true }).click();
  await expect(column(3)).toHaveText(["1", "2", "15"]);

  await site.map.click({ position: await site.pointOf([3, 11], 0, 3) });
  await expect(page.locator("tr[aria-current] td").first()).toHaveText("2");
  await page.getByRole("button", { name: "Show 1 on the map" }).click();
  await site.map.hover();
  await expect(page.locator(".readout")).toHaveText("(0, 0) # · #1");
});

test("a volume has a slider, and a row turns to its slice", async ({ site, page }) => {
  await site.visit();
  await expect(page.getByRole("slider")).toBeHidden();
  await site.open({ name: "a.json", content: "[[[5]], [[0]], [[0]], [[7]]]" });
  await page.getByRole("slider").fill("0");
  await site.map.hover();
  await expect(page.locator(".readout")).toHaveText("(0, 0, 0) 5");
  await site.run("label");
  await expect(page.getByRole("slider")).toHaveValue("0");
  await page.getByRole("button", { name: "Show 2 on the map" }).click();
  await expect(page.getByRole("slider")).toHaveValue("3");
});

test("a grid can be pasted, dropped or drawn", async ({ site, page }) => {
  await site.visit();
  await page.getByRole("button", { name: "Paste text" }).click();
  await page.locator("#pasted").fill("1\t2\t3\n4\t5\t9007199254740993\n");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect(page.locator("#facts")).toContainText("2 rows × 3 columns");
  await site.run("best", { size: "2" });
  await expect(page.locator("tbody")).toContainText("9007199254740998");

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["1 2\n"], "dropped.txt"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(page.locator("#facts h2")).toHaveText("dropped.txt");

  await page.getByRole("button", { name: "Draw", exact: true }).click();
  await page.getByRole("button", { name: "Start drawing" }).click();
  await expect(page.locator("#facts h2")).toHaveText("drawing.json");
  const sides: [number, number] = [12, 20];
  const [sourcePosition, targetPosition] = [await site.pointOf(sides, 2, 2), await site.pointOf(sides, 2, 8)];
  await site.map.dragTo(site.map, { sourcePosition, targetPosition });
  await expect(site.headline).toHaveText("1 region over 7 cells");
  await site.map.click({ position: await site.pointOf(sides, 2, 5) });
  await expect(site.headline).toHaveText("2 regions over 6 cells");
});

test("a bad or oversized file gets a message, and the open grid stays", async ({ site, page }) => {
  await site.visit();
  await site.open(example("walls.txt"));
  await site.run("label");
  const huge = "ncols 70000\nnrows 70000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3\n";
  const header = "{'descr': '<f8', 'fortran_order': False, 'shape': (5000000000, 4294967297), }".padEnd(117);
  for (const [name, content, message] of [
    ["ragged.csv", "1,2,3\n4,5\n6,7,8\n", /ragged\.csv.*line 2/],
    ["cut.tif", "II*\0\xff\xff", /cut\.tif/],
    ["huge.asc", huge, /huge\.asc.*4900000000/],
    ["huge.npy", `\x93NUMPY\x01\0\x76\0${header}\n`, /huge\.npy/],
  ] as const) {
    await site.open({ name, content: Buffer.from(content, "latin1") });
    await expect(page.getByRole("alert")).toContainText(message);
    await expect(site.messages).not.toContainText("--");
    await expect(page.locator("#facts h2")).toHaveText("walls.txt");
    await expect(site.headline).toHaveText("2 regions over 27 cells");
  }

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(new Array<Blob>(3000).fill(new Blob([new Uint8Array(1 << 20)])), "vast.tif"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole("alert")).toContainText(/vast\.tif.*3000 MiB, more than a browser can hold/);
  await site.run("fill");
  await expect(site.headline).toHaveText("filled 8 cells in 1 hole");
});

test("messages name controls in place of flags", async ({ site, page }) => {
  await site.visit();
  await site.open(example("nuclei.tif"));
  await page.getByRole("alert").getByRole("button", { name: "Band" }).click();
  await page.keyboard.type("2\n");
  await expect(page.locator("#facts h2")).toHaveText("nuclei.tif");

  await site.open(example("field.txt"));
  for (const [values, message] of [
    [{}, "give a Size"],
    [{ size: "many" }, "invalid value 'many' for Size"],
    [{ size: "5", budget: "3" }, "this needs Cost too"],
    [{ budget: "", top: "2", sites: "2" }, "Top cannot be used with Sites"],
    [{ top: "", sites: "", size: "2ha" }, "Cell size 30m"],
  ] as const) {
    await site.run("best", values);
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await page.getByRole("alert").getByRole("button", { name: "Cell size" }).click();
  await page.keyboard.type("100m\n");
  await expect(page.locator("#facts")).toContainText("100 × 100 m");
  await site.run("best");
  const region = python(`${await site.text("python")}\nprint(region.size)`, example(""));
  await expect(site.headline).toContainText(`over ${region.trim()} cells`);
});

test("names and symbols stay text", async ({ site, page }, info) => {
  const name = `-<img src=x onerror=alert(1)> it's $(echo) "a".json`;
  const content = JSON.stringify([["<b>x</b>", 'a,"b', "."]]);
  await site.visit();
  await site.open({ name, content });
  await site.run("label");
  await expect(page.locator("#facts h2")).toHaveText(name);
  await expect(page.locator("tbody td:nth-child(2)")).toHaveText(["<b>x</b>", 'a,"b']);
  await expect(page.locator("main img, tbody b")).toHaveCount(0);
  writeFileSync(join(info.outputPath(), name), content);
  expect(shell(await site.text("command"), info.outputPath()).stdout).toBe(await site.text("printed"));
  expect(python(`${await site.text("python")}\nprint(count)`, info.outputPath())).toBe("2\n");
});

test("it works by keyboard", async ({ site, page }) => {
  await site.visit();
  await site.open(example("field.txt"));
  await page.getByRole("radio", { name: "Move" }).focus();
  for (const key of ["ArrowRight", "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowLeft", "Enter"]) {
    await page.keyboard.press(key);
  }
  await expect(page.locator(".readout")).toContainText("(4, 3)");
  await page.getByLabel("Size", { exact: true }).focus();
  await page.keyboard.type("3\n");
  await expect(page.locator("#command pre")).toHaveText("omino best field.txt --size 3 --require 4,3");
});

test("nothing sticks out on a phone", async ({ site, page }) => {
  await page.setViewportSize({ width: 340, height: 700 });
  await site.visit();
  await expect(page.locator("#command")).toBeVisible();
  const width = () => page.evaluate(() => document.documentElement.scrollWidth);
  expect(await width()).toBe(340);
  await page.getByRole("link", { name: "Check a solution" }).click();
  await expect(page.locator("#problem option")).not.toHaveCount(0);
  expect(await width()).toBe(340);
});
