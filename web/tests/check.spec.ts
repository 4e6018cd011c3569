// Checking solutions.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, type Locator } from "@playwright/test";

import { inKorean } from "../src/check/korean.ts";
import { example, ROOT, shell, type Site, test } from "./site.ts";

const SOLUTIONS = join(ROOT, "crates/omino-judge/tests/solutions");
const SOME_SOLUTIONS = /^(boj-2667\.py|leetcode-695\.py|boj-1992\.js|leetcode-130\.js)$/;

async function check(site: Site, problem: string, language: string, code: string, seconds = "20"): Promise<Locator> {
  const { page } = site;
  if (!page.url().endsWith("#check")) await page.goto(`${site.address}#check`);
  await page.selectOption("#problem", problem);
  await page.selectOption("#language", language);
  await page.fill("#seconds", seconds);
  await page.fill("#code", code);
  await page.locator("#check-view .primary").click();
  await expect(page.locator("#verdict h2")).toBeVisible({ timeout: 0 });
  return page.locator("#verdict");
}

const isWanted = (name: string) => (process.env.OMINO_ALL_SOLUTIONS ? /\.(py|js)$/ : SOME_SOLUTIONS).test(name);
for (const name of readdirSync(SOLUTIONS).filter(isWanted)) {
  test(`the right solution ${name} passes`, async ({ site }) => {
    test.slow();
    const [problem = "", ending] = name.split(".");
    const code = readFileSync(join(SOLUTIONS, name), "utf8");
    const verdict = await check(site, problem, ending === "py" ? "Python" : "JavaScript", code, "120");
    await expect(verdict.locator("h2")).toHaveText("Passed", { timeout: 1 });
    expect(site.requests.some((address) => address.includes("pyodide"))).toBe(ending === "py");
  });
}

test("a wrong solution gets the command's input, with a drawing, in either language", async ({ site, page }) => {
  const file = example("check/estates_wrong.py");
  const report = JSON.parse(shell(`omino check 2667 ${file} --json`, ROOT).stdout) as Record<string, string>;
  const verdict = await check(site, "boj-2667", "Python", readFileSync(file, "utf8"));
  await expect(verdict.locator("h2")).toHaveText("Wrong answer");
  const shown = await verdict.locator("pre").allTextContents();
  expect(shown.slice(0, 3).map((text) => `${text}\n`)).toEqual([report.input, report.expected, report.got]);
  await expect(verdict.locator("canvas")).toBeVisible();
  await expect(verdict.locator("figcaption")).toHaveText("There are 2 regions");

  await page.selectOption("#tongue", "ko");
  await expect(verdict.locator("h2")).toHaveText("틀렸습니다");
  await expect(verdict.locator("figcaption")).toHaveText("영역이 2개 있습니다");
  await page.reload();
  await expect(page.locator("#code")).toHaveValue(readFileSync(file, "utf8"));
  await expect(page.locator("#problem")).toHaveValue("boj-2667");
  await expect(page.getByRole("button", { name: "검사하기" })).toBeVisible();
});

test("Python's faults are told apart", async ({ site }) => {
  for (const [code, message] of [
    ["while True: pass", /^Time-out.*stopped after 2 s/],
    ["while True: print('<b>' * 999)", /^Endless output.*<b><b>/s],
    ["x = (", /^The program did not start.*line 1.*SyntaxError/s],
    ["rows = open(0).read().split()\nprint(rows[999])", /^Crash.*line 2.*IndexError/s],
  ] as const) {
    await expect(await check(site, "boj-2630", "Python", code, "2")).toContainText(message, { timeout: 1 });
  }
});

test("Python may read and write in each usual way", async ({ site }) => {
  const code = readFileSync(join(SOLUTIONS, "boj-2630.py"), "utf8");
  const start = `
import builtins, io, os, resource, sys, threading
way = builtins.way = getattr(builtins, "way", 0) + 1
data = [lambda: os.read(0, os.fstat(0).st_size), sys.stdin.buffer.read, lambda: open(0, "rb").read()][way % 3]()
sys.stdin = io.TextIOWrapper(io.BytesIO(data))
if way % 2:
    sys.stdout = open(1, "w")
threading.stack_size(1 << 26)
resource.setrlimit(resource.RLIMIT_STACK, (resource.RLIM_INFINITY,) * 2)
class Solver(threading.Thread):
    def run(self):
        exec(${JSON.stringify(code.replace(/open\(0\)/g, "sys.stdin"))}, globals())
solver = Solver() if way % 2 else threading.Thread(target=Solver.run, kwargs={"self": None})
solver.start()
solver.join()
exit()`;
  await expect(await check(site, "boj-2630", "Python", start)).toContainText(/^Passed/, { timeout: 1 });
});

test("JavaScript's faults are told apart", async ({ site }) => {
  for (const [code, message] of [
    ["for (;;);", /^Time-out/],
    ["for (;;) console.log('1'.repeat(999));", /^Endless output/],
    ["const queue = []; for (;;) queue.push(0);", /^Too much memory/],
    ["\nlet x = ;", /^The program did not start.*Main\.js:2.*SyntaxError/s],
    ["require('http');", /^The program did not start.*Cannot find module/s],
    ["\n\nnull.length;", /^Crash.*TypeError.*Main\.js:3/s],
    ["(function down() { down(); })();", /^Crash.*Maximum call stack/s],
    ["(async () => { await 0; missing(); })();", /^Crash.*ReferenceError/s],
    ["process.exit(3);", /^Crash/],
    ["console.log([9n, '<img src=x>']);", /^Wrong answer.*\[ 9n, '<img src=x>' \]/s],
  ] as const) {
    await expect(await check(site, "boj-2630", "JavaScript", code, "6")).toContainText(message, { timeout: 1 });
  }
  const verdict = await check(site, "leetcode-200", "JavaScript", "function other() {}");
  await expect(verdict).toContainText("calls `numIslands`");
});

test("JavaScript may read in each usual way", async ({ site }) => {
  const body = readFileSync(join(SOLUTIONS, "boj-2630.js"), "utf8").replace(/^.*\n/, "");
  const solve = `function solve([header, ...lines]) {\n${body}}\n`;
  const reader = "const reader = require('readline').createInterface({ input: process.stdin }); const all = [];";
  for (const start of [
    `${reader} reader.on("line", (line) => all.push(line)).on("close", () => { solve(all); process.exit(); });`,
    `${reader} (async () => { for await (const line of reader) all.push(line); solve(all); })();`,
    `let text = ""; process.stdin.on("data", (part) => (text += part)).on("end", () => solve(text.trim().split("\\n")));`,
    `let text = ""; process.stdin.on("readable", () => (text += process.stdin.read() ?? "")).on("end", () => solve(text.trim().split("\\n")));`,
    `process.hrtime(process.hrtime()); if (require.main === module) solve(require("fs").readFileSync(process.platform === "linux" ? 0 : "in.txt").toString().trim().split("\\n"));`,
  ]) {
    await expect(await check(site, "boj-2630", "JavaScript", solve + start)).toContainText(/^Passed/, { timeout: 1 });
  }
});

test("calls that are too deep for a browser alone are no fault", async ({ site }) => {
  const verdict = await check(site, "boj-1926", "JavaScript", readFileSync(join(SOLUTIONS, "boj-1926.js"), "utf8"));
  await expect(verdict).toContainText(/^Passed.*deeper than a browser allows/s);
});

test("Stop ends a check", async ({ site, page }) => {
  await page.goto(`${site.address}#check`);
  await page.selectOption("#problem", "boj-2630");
  await page.selectOption("#language", "JavaScript");
  await page.fill("#code", "for (;;);");
  await page.locator("#code").press("Control+Enter");
  await expect(page.locator("#verdict")).toContainText("Trying input 1");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator("#verdict")).toHaveText("Stopped");
});

test("each problem, the purpose of each input and the caption of each drawing has its Korean", async ({
  site,
  page,
}, info) => {
  await page.goto(`${site.address}#check`);
  await expect(page.locator("#problem option")).not.toHaveCount(0);
  const folder = info.outputPath();
  for (const option of await page.locator("#problem option").allTextContents()) {
    const [problem = "", summary = ""] = option.split(": ");
    const listed = shell(`omino tests ${problem} -o ${problem} --random 1 --json`, folder).stdout;
    const origins = [...listed.matchAll(/"origin":"(.*?)"/g)].map(([, origin = ""]) => origin);
    expect(origins.length).toBeGreaterThan(2);
    const draw = `omino judge ${problem} --picture a.svg < $input > /dev/null && cat a.svg`;
    const drawings = shell(`for input in $(find ${problem} -name '*.in' -size -300c); do ${draw}; done`, folder).stdout;
    const titles = [...drawings.matchAll(/(?:<text x="16" y="28".*\n)(?:<text x="16".*\n)*/g)];
    const captions = titles.map(([lines]) => lines.replace(/<.*?>/g, "").trim().replaceAll("\n", " "));
    expect(captions.length).toBeGreaterThan(0);
    expect([summary, ...origins, ...captions].map(inKorean).filter((text) => /[a-z]{2}/.test(text))).toEqual([]);
  }
});
