// The page gives what the command and the Python that it shows give.

import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

import { expect } from "@playwright/test";

import { example, python, ROOT, shell, type Site, test } from "./site.ts";

const DATA = process.env.OMINO_TEST_DATA;
const FORMATS = { GeoTIFF: "tif", GeoJSON: "geojson", CSV: "csv", PNG: "png" };

/** A grid, a job, its settings, and a Python expression whose value the page's answer must hold. */
type Case = [string, string, Parameters<Site["set"]>[1], string];

const CASES: Case[] = [
  ["field.txt", "best", { size: "5", minimize: true, connectivity: "8", "time-limit": "none" }, "region.sum"],
  ["valley.tif", "best", { size: "5ha", "shape-index": "1.2", top: "2", "min-distance": "1km" }, "sites[1].sum"],
  ["island.asc", "best", { shape: "T 2x3", sites: "2" }, "sites.score"],
  [
    "valley_resistance.tif",
    "best",
    { minimize: true, block: "90m", require: [example("valley_parks.geojson")] },
    "region.sum",
  ],
  ["walls.txt", "fill", { with: "o", "max-size": "20" }, "(filled == 'o').sum()"],
  ["walls.txt", "fill", { why: "3,9" }, "len(why.path)"],
  ["valley.tif", "label", { above: "50", below: "80", "min-size": "1ha", connectivity: "8" }, "count"],
  ["orchard.txt", "label", { background: "none", wrap: "1" }, "count"],
  ["nuclei_labels.tif", "label", { "per-slice": true, "drop-border": true }, "count"],
  ["orchard.txt", "sieve", { "min-size": "3", merge: true }, "''.join(sieved[0])"],
  ["orchard.txt", "count", { size: "4..6", "at-least": "P=4", "by-size": true }, "counts[6]"],
  ["field.txt", "count", {}, "count"],
  ["orchard.txt", "count", { size: "6", inclusion: true, "at-most": "P=2 O=5" }, "counts.sum() // 6"],
  ["orchard.txt", "count", { size: "6", sample: "3", seed: "7" }, "tuple(sets[2][5].tolist())"],
  ["valley.tif", "split", { tolerance: "25", base: "3", "max-block": "900m" }, "len(blocks)"],
];

for (const job of new Set(CASES.map(([, job]) => job))) {
  test(`${job} is the command's, in each file`, async ({ site }, info) => {
    await site.visit();
    for (const [index, each] of CASES.entries()) {
      if (each[1] === job)
        await test.step(`case ${index}`, () => expectSameAnswer(site, each, info.outputPath(String(index))));
    }
  });
}

test("the Python compares a limit in the cells' own type, as the command does", async ({ site }, info) => {
  const folder = info.outputPath();
  python("import numpy; numpy.save('a.npy', numpy.float32([[0.1, 0, 0.1, 0, 0.3]]))", folder);
  await site.visit();
  await site.open(join(folder, "a.npy"));
  await site.run("label", { above: "0.1" });
  await expect(site.headline).toHaveText("1 region over 1 cell");
  expect(python(`${await site.text("python")}\nprint(count)`, folder)).toBe("1\n");
});

async function expectSameAnswer(site: Site, [grid, job, values, expression]: Case, folder: string): Promise<void> {
  cpSync(example(""), folder, { recursive: true });
  await site.open(example(grid));
  await site.run(job, values);
  // Of regions that tie, threads may give another.
  const command = `${await site.text("command")} --threads 1`;
  const printed = shell(command, folder).stdout;
  if (!values.inclusion) expect(await site.text("printed")).toBe(printed);
  const inPython = python(`${await site.text("python")}\nprint(${expression})`, folder).trim();
  expect(`${printed} ${(await site.headline.textContent()) ?? ""}`).toContain(inPython);

  for (const [name, ending] of Object.entries(FORMATS)) {
    if ((await site.page.getByRole("button", { name, exact: true }).count()) === 0) continue;
    writeFileSync(join(folder, `page.${ending}`), await site.download(name));
    const isTable = ending === "csv" && job !== "fill" && job !== "sieve";
    shell(`${command} ${ending === "png" ? "--picture" : isTable ? "--table" : "-o"} native.${ending}`, folder);
    const content = (stem: string) => {
      // The two have different libraries for Deflate.
      if (ending === "tif") return shell(`omino show ${stem}.tif -o ${stem}.npy && cksum < ${stem}.npy`, folder).stdout;
      return readFileSync(join(folder, `${stem}.${ending}`), "latin1");
    };
    expect(content("native")).not.toBe("");
    expect(content("page"), name).toBe(content("native"));
  }
}

/** What the page says of each file is what `omino show` says, and so is what it labels. */
async function expectSameReading(site: Site, paths: string[]): Promise<void> {
  expect(paths.length).toBeGreaterThan(0);
  await site.visit();
  for (const path of paths) {
    const folder = join(path, "..");
    const sidecar = path.replace(/\.\w+$/, ".prj");
    await site.open(path, ...(existsSync(sidecar) ? [sidecar] : []));
    const { stdout, stderr } = shell(`omino label ${basename(path)} --background none --min-size 9`, folder);
    if (!stdout) {
      await expect(site.messages, path).toContainText(/^error: (.*?)(?:--|$)/m.exec(stderr)?.[1] ?? "an error");
      continue;
    }
    await site.run("label", { background: "none", "min-size": "9" });
    expect(await site.text("printed"), path).toBe(stdout);
  }
}

function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(folder).flatMap((name) => (pattern.test(name) ? join(folder, name) : []));
}

test("text as people save it, workbooks and each compression of TIFF read as in the command", async ({ site }) => {
  const cases = join(ROOT, "crates/omino-io/tests");
  await expectSameReading(site, [
    ...filesIn(join(cases, "text_cases"), /^(title|excel|crlf|decimal|typo|ragged|empty|nested|pandas)/),
    ...filesIn(join(cases, "workbooks"), /^(sheets|strings)/),
    ...filesIn(join(cases, "tiffs"), /^(lerc_floats|lerc_deflate|lerc_two|zstd_tiles)/),
  ]);
});

test("real grids read as in the command", async ({ site }) => {
  test.skip(!DATA, "OMINO_TEST_DATA is not set");
  await expectSameReading(site, filesIn(DATA ?? "", /^(ct_|horse|hugo|corine|float_|washington_cost|fiji|spdata)/));
});

test("a shapefile is placed on a real grid as in the command", async ({ site }) => {
  test.skip(!DATA, "OMINO_TEST_DATA is not set");
  const folder = DATA ?? "";
  await site.visit();
  await site.open(join(folder, "linkage_resistance.tif"));
  await site.run("best", { shape: "3x3", exclude: filesIn(folder, /^linkage_cores/) });
  expect(await site.text("command")).toContain("--exclude linkage_cores.shp");
  expect(await site.text("printed")).toBe(shell(`${await site.text("command")} --threads 1`, folder).stdout);
});
