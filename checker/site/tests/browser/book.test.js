// The book as a reader uses it, on both hosts.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";

import { PHASEBOOK, SITE, startBrowser, startServe, startStatic } from "./hosts.js";

/** @typedef {import("playwright-core").Locator} Locator */

const browser = await startBrowser();
const scratch = mkdtempSync(join(tmpdir(), "phasebook-"));
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

/**
 * Opens a page as a new reader. The test fails if a script does, or if another host is called.
 * @param {import("node:test").TestContext} t
 * @param {string} url
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function open(t, url, options) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(120_000);
  const page = await context.newPage();
  /** @type {string[]} */
  const requests = [];
  /** @type {Error[]} */
  const errors = [];
  context.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await context.close();
    assert.deepEqual(errors, []);
    assert.deepEqual(requests.filter((other) => new URL(other).origin !== new URL(url).origin), []);
  });
  await page.goto(url);
  return { page, requests, first: (/** @type {string} */ kind) => page.locator(`.cell[data-kind=${kind}]`).first() };
}

/** @param {Locator} cell @param {string} text */
const type = (cell, text, field = "source") => cell.locator(`textarea[name=${field}]`).fill(text);

/** @param {Locator} cell @param {string | RegExp} hasText */
const shows = (cell, hasText, selector = ".pane") => cell.locator(selector, { hasText }).first().waitFor();

/** @param {Locator} cell @param {string} name */
async function choose(cell, name) {
  await cell.locator(".choices").evaluate((choices) => choices.setAttribute("open", ""));
  await cell.getByLabel(name, { exact: true }).check();
}

for (const [name, start] of Object.entries({ static: startStatic, serve: () => startServe(scratch) })) {
  describe(`the ${name} host`, () => {
    /** @type {import("./hosts.js").Host} */
    let host;
    before(async () => void (host = await start()));
    after(() => host.stop());

    const edits = [
      ["program", "preface", "123 * 1001", "=> 123123"],
      ["regex", "regex", "abab", /"abab"\s*yes/],
      ["flex", "scanners", "%%\n[a-z]+ return WORD;", "WORD"],
      ["grammar", "first-follow", "Top -> x Top | y", "{x, y}"],
      ["peg", "peg", "everything = { ANY* }", "everything"],
      ["asm", "x86", "ks.top.level: # pub () -> float\npush rbp\nmov rdi, 777\ncall rt_put_int\npop rbp\nret", "777"],
    ];
    for (const [kind, chapter, source, expected] of /** @type {[string, string, string, string | RegExp][]} */ (edits)) {
      test(`an edited ${kind} cell shows its new result, and an error in its place`, async (t) => {
        const cell = (await open(t, `${host.url}${chapter}.html`)).first(kind);
        await type(cell, source);
        await shows(cell, expected, ".pane:not(.error)");
        await type(cell, "( [");
        await cell.locator(".pane.error").waitFor();
      });
    }

    test("a problem is checked, and another can be had", async (t) => {
      const { page } = await open(t, `${host.url}first-follow.html`);
      const cell = page.locator("[data-kind=problem]").last();
      await type(cell, "First(S) = {}", "answer");
      await cell.getByRole("button", { name: "Check" }).click();
      await shows(cell, "Not yet", ".verdict");
      await cell.getByRole("button", { name: "medium" }).click();
      await cell.locator("[name=difficulty][value=medium]").waitFor({ state: "attached" });
      await type(cell, (await cell.locator("details pre").last().textContent()) ?? "", "answer");
      await page.keyboard.press("Control+Enter");
      await shows(cell, "Right", ".verdict");
    });

    test("what never ends is stopped, and the page lives on", async (t) => {
      const cell = (await open(t, `${host.url}preface.html`)).first("program");
      await choose(cell, "Output");
      for (const engine of ["vm", "x86", "tree"]) {
        await cell.locator("[name=engine]").selectOption(engine);
        for (const [source, error] of [["while true in 0", "was stopped"], ["def f(n) 1 + f(n); f(1)", "stack overflow"]]) {
          await type(cell, source);
          await shows(cell, error, ".error");
          await type(cell, "6 * 7");
          await shows(cell, "=> 42");
        }
      }
      await type(cell, `${"(".repeat(30_000)}1`);
      await cell.locator(".error").waitFor();
      await type(cell, "7 * 8");
      await shows(cell, "=> 56");
    });

    test("markup in a cell or a link stays text", async (t) => {
      const { page, first } = await open(t, `${host.url}regex.html`);
      const markup = "</textarea><script>document.title='run'</script><img src=x>";
      await type(first("regex"), markup, "input");
      await shows(first("regex"), "<script>");
      await first("regex").getByRole("button", { name: "Copy link" }).click();
      await page.reload();
      await shows(first("regex"), "<script>");
      assert.equal(await page.locator("main :is(script, img)").count(), 0);
    });

    test("an edit survives a reload, travels as a link, and can be undone", async (t) => {
      const { page, first } = await open(t, `${host.url}preface.html`);
      await type(first("program"), "def area(r) r\narea(31337)");
      await choose(first("program"), "Bytecode");
      await page.reload();
      await shows(first("program"), "=> 31337");
      await first("program").getByRole("button", { name: "Copy link" }).click();

      const friend = await open(t, page.url());
      await shows(friend.first("program"), "=> 31337");
      await friend.first("program").locator("[data-view=bytecode]").waitFor();

      await first("program").getByRole("button", { name: "Restore" }).click();
      await page.reload();
      assert.match(await first("program").locator("textarea").inputValue(), /radius/);
    });

    test("every stage of a program can be seen at once", async (t) => {
      const cell = (await open(t, `${host.url}preface.html`)).first("program");
      const views = await cell.locator("label.view").allTextContents();
      for (const view of views) await choose(cell, view);
      await cell.locator(".pane").nth(views.length - 1).waitFor();
      assert.equal(await cell.locator(".error").count(), 0);
      await shows(cell, "fmul double", "[data-view=llvm]");
      await type(cell, "def area(r) r - 1");
      await shows(cell, name === "serve" ? "fsub double" : "before your edit", "[data-view=llvm]");
    });

    test("a cell is edited and stepped through from the keyboard", async (t) => {
      const { page, first } = await open(t, `${host.url}preface.html`);
      await first("regex").locator("[name=source]").focus();
      for (const key of ["Tab", "Control+a", "b", "a"]) await page.keyboard.press(key);
      await shows(first("regex"), 'After "ba"', ".step.current");
      await first("regex").getByRole("button", { name: "First" }).press("Enter");
      await shows(first("regex"), "1 of 3", "output");
      for (const key of ["Tab", "Tab", "Tab", "ArrowRight"]) await page.keyboard.press(key);
      await shows(first("regex"), 'After "b"', ".step.current");
    });

    test("a page is whole without scripts, and search finds a section", async (t) => {
      const { page, first } = await open(t, `${host.url}preface.html`, { javaScriptEnabled: false });
      await shows(first("program"), "=> 12.56636");
      await shows(first("regex"), 'After "ababb"', ".step:visible");
      await page.locator("#contents").getByRole("link", { name: "Minimisation" }).click();
      await page.getByRole("heading", { name: "Moore's algorithm" }).waitFor();

      const search = (await open(t, `${host.url}search.html`)).page;
      await search.locator("#query").fill("Backpatching dummy");
      assert.deepEqual(await search.locator("#sections li:visible a").allTextContents(), ["Control flow"]);
    });
  });
}

describe("the static site", () => {
  /** @type {import("./hosts.js").Host} */
  let host;
  before(async () => void (host = await startStatic()));
  after(() => host.stop());

  test("its WebAssembly is small, and is not loaded for reading", async (t) => {
    assert.ok(gzipSync(readFileSync(new URL("notebook.wasm", SITE))).length < 1_500_000);
    const { page, first, requests } = await open(t, `${host.url}preface.html`);
    await first("regex").getByRole("button", { name: "Back" }).click();
    await page.waitForLoadState("networkidle");
    assert.ok(!requests.some((url) => /wasm|worker/.test(url)));
    await type(first("program"), "99");
    await shows(first("program"), "=> 99");
    assert.ok(requests.some((url) => url.endsWith("notebook.wasm")));
  });

  test("every page fits a phone, and every cell gives in the browser what the build gave", async (t) => {
    const { page } = await open(t, `${host.url}index.html`, { viewport: { width: 360, height: 700 } });
    const files = readdirSync(SITE).filter((file) => file.endsWith(".html") && file !== "print.html");
    assert.ok(files.length > 30);
    const faults = [];
    for (const file of files) {
      await page.goto(host.url + file);
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      if (width > 360) faults.push(`${file} is ${width} wide`);
      const differing = await page.evaluate(async () => {
        const found = [];
        for (const form of document.querySelectorAll("form")) {
          const panes = /** @type {Element} */ (form.querySelector(".panes"));
          // mdBook adds line breaks between elements, and bytecode's bytes include addresses.
          const text = () => panes.textContent?.replaceAll("\n", "").replace(/(bytecode\d+instructions)\d+/, "$1");
          const built = text();
          form.requestSubmit();
          while (panes.ariaBusy === "true") await new Promise((done) => setTimeout(done));
          if (text() !== built) found.push(`${form.id}: ${text()?.slice(0, 200)}`);
        }
        return found;
      });
      faults.push(...differing.map((cell) => `${file}#${cell}`));
    }
    assert.deepEqual(faults, []);
  });
});

test("in a kit, serve shows the student's marks and phases", async (t) => {
  const kit = join(scratch, "kit");
  execFileSync(PHASEBOOK, ["init", kit, "--exercises", "minimize"]);
  const file = join(kit, "src/minimize.rs");
  writeFileSync(file, readFileSync(file, "utf8").replaceAll("todo!()", "dfa.clone()"));
  const host = await startServe(kit);
  t.after(host.stop);

  const { page, first } = await open(t, `${host.url}minimisation.html`);
  await page.locator("[data-standing=minimize]", { hasText: "unchecked" }).waitFor();
  await first("regex").getByLabel("Beside my phases").check();
  /** @param {string} hasText */
  const states = (hasText) => first("regex").locator("[data-view=min]", { hasText }).locator("tbody tr").count();
  await shows(first("regex"), "with your minimize");
  assert.deepEqual([await states("reference"), await states("with your minimize")], [3, 5]);

  assert.throws(() => execFileSync(PHASEBOOK, ["check"], { cwd: kit, stdio: "ignore" }));
  await page.reload();
  await page.locator("[data-standing=minimize]", { hasText: "failed, 0/10" }).waitFor();

  writeFileSync(file, "not Rust");
  await type(first("regex"), "a|b");
  await shows(first("regex"), "your `minimize`", ".error");
});
