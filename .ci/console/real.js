// The editor on real pages and real software.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const zlib = require("node:zlib");
const { Clicking } = require("./clicking");
const { rig, serve, shoot, start } = require("./rig");

const PAGES = path.resolve(process.env.WEIR_PAGES ?? "../shared/pages");
const MANUAL = `${process.env.CI_TOOLS}/manuals/python3.11/html`;
const TYPES = { ".html": "text/html", ".css": "text/css", ".svg": "image/svg+xml", ".png": "image/png" };

test("on twenty real pages, a click on the headline gives the headline", async (t) => {
  const editor = new Clicking(await rig.open(t, "/editor"));
  const files = fs.readdirSync(PAGES).filter((file) => file.endsWith(".html.gz"));
  let clicked = 0;
  for (let index = 0; clicked < 20; index += 7) {
    const file = files[index];
    rig.site.pages.set(`/${file}`, zlib.gunzipSync(fs.readFileSync(`${PAGES}/${file}`)).toString());
    if (await editor.yaml.inputValue()) {
      await editor.startOver();
    }
    await editor.load(`${rig.site.url}/${file}`);
    const headline = editor.page.locator("h1:visible", { hasText: /\S+\s+\S+\s+\S/ }).last();
    if ((await headline.count()) > 0) {
      // The click must work beside a proposal, and on an empty recipe.
      if (clicked % 2 && (await editor.yaml.inputValue())) {
        await editor.startOver();
      }
      const { field, preview } = await editor.take(headline);
      await shoot(editor.tab, `real-${file.split(".")[0]}`);
      const words = (text) => text.replace(/\s+/g, "");
      assert.equal(words(preview.rows[0][field]), words(await headline.textContent()), file);
      clicked++;
    }
  }
});

test("clicks take the modules of the Python manual, each with a value from its page", async (t) => {
  const manual = await serve((request, response) => {
    const file = path.join(MANUAL, new URL(request.url, "http://manual").pathname);
    const isThere = fs.existsSync(file) && fs.statSync(file).isFile();
    response.writeHead(isThere ? 200 : 404, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain" });
    response.end(isThere ? fs.readFileSync(file) : "");
  });
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { page } = editor;
  await editor.load(`${manual.url}/py-modindex.html`);
  await editor.startOver();
  await editor.rename((await editor.take(page.getByText("argparse", { exact: true }))).field, "module");
  await editor.rename((await editor.take(page.getByText("Command-line option and argument parsing"))).field, "summary");
  await shoot(editor.tab, "python-index");
  await editor.follow(page.getByText("argparse", { exact: true }));
  await editor.rename((await editor.take(page.getByText("Lib/argparse.py"))).field, "source");
  await shoot(editor.tab, "python-module");

  const rows = new Map((await editor.rows()).map((row) => [row.module, row]));
  assert(rows.size > 300);
  assert.equal(rows.get("bisect").summary, "Array bisection algorithms for binary searching.");
  assert.equal(rows.get("zipfile").source, "Lib/zipfile.py");
  assert.equal(rows.get("zlib").source, null);
});

test("clicks take a MediaWiki's category, through its pages and into each article", async (t) => {
  const wiki = await start("python3", [".ci/wiki.py"], /^http\S+$/m);
  t.after(() => wiki.child.stdin.end());
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { page } = editor;
  await editor.load(`${wiki.match[0]}/index.php?title=Category:Towns`);
  await editor.startOver();
  await editor.rename((await editor.take(page.getByText("Alby", { exact: true }))).field, "town");
  await editor.choose(page.getByText("next page").first(), "next page", "page");
  await shoot(editor.tab, "wiki-category");
  await editor.follow(page.getByText("Alby", { exact: true }));
  await editor.take(page.getByText("Mercia", { exact: true }));
  await editor.take(page.getByText("1,571"));
  await shoot(editor.tab, "wiki-article");

  const rows = await editor.rows();
  assert.equal(rows.length, 49);
  const { county, population } = rows.find(({ town }) => town === "Garham");
  assert.deepEqual({ county, population }, { county: "Wessex", population: 1200 + 371 * 48 });
});
