// The recipe editor, on pages made for it.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Clicking } = require("./clicking");
const { downloaded, press, rig, sees, shoot, start, until, WEIR } = require("./rig");

const THINGS = ["Lamp", "Desk", "Chair", "Sofa", "Shelf", "Rug", "Vase", "Stool"];
const PICTURE = "<svg xmlns='http://www.w3.org/2000/svg' width='60' height='40'><rect width='60' height='40'/></svg>";

function serveShop() {
  const { pages } = rig.site;
  const file = (type, text) => (request, response) => response.writeHead(200, { "Content-Type": type }).end(text);
  const card = (thing) =>
    `<div class=card><img src=/${thing}.svg width=60 height=40><h2><a href=/thing/${thing}>${thing}</a></h2><p class=price>$${thing.length}.50</p></div>`;
  const list = (things, end) =>
    `<!doctype html><link rel=stylesheet href=/a.css><h1>Furniture</h1><main>${things.map(card).join("")}</main>${end}`;
  pages.set("/things", list(THINGS.slice(0, 4), "<a href=/further>Show me the rest</a>"));
  pages.set("/further", list(THINGS.slice(4), ""));
  pages.set("/a.css", file("text/css", "@import url(b.css); main { display: flex; background: url('Lamp.svg') }"));
  pages.set("/b.css", file("text/css", ".card { padding: 2em; background: white } h1 { color: rgb(1, 2, 3) }"));
  for (const thing of THINGS) {
    pages.set(`/${thing}.svg`, file("image/svg+xml", PICTURE));
    pages.set(
      `/thing/${thing}`,
      `<h1>${thing}</h1><table><tr><th>Weight<td>${thing.length}<tr><th>Maker<td>${thing} Ltd</table>`,
    );
  }
}

test("clicks lead from a URL to a downloaded table", async (t) => {
  serveShop();
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { tab, page } = editor;
  assert.equal((await editor.load(`${rig.site.url}/things`)).preview.total, 4);
  await until(() => page.locator("h1").evaluate((h1) => getComputedStyle(h1).color === "rgb(1, 2, 3)"));
  await until(() => page.locator("main").evaluate((main) => getComputedStyle(main).backgroundImage.includes("data:")));
  await page.locator("img[src^='data:image/svg']").first().waitFor();

  await editor.startOver();
  await editor.take(page.getByText("Desk"));
  assert.equal(await page.locator("[data-weir-field]").count(), 4);
  await editor.rename((await editor.take(page.getByText("$5.50"))).field, "dollars");
  await editor.choose(page.getByText("Show me the rest"), "next page", "page");
  await shoot(tab, "editor");
  await editor.follow(page.getByText("Lamp"));
  await editor.take(page.getByText("Lamp Ltd"));
  await editor.remove("title");
  assert.equal(await downloaded(tab, "Download"), await editor.yaml.inputValue());

  const [head, ...rows] = (await editor.run("Download CSV")).trim().split("\r\n");
  assert.equal(head, "id,url,title,dollars,link,maker,problems");
  assert.deepEqual(
    rows.map((row) => row.split(",").slice(2).join()).sort(),
    THINGS.map((thing) => `${thing},${thing.length}.5,${rig.site.url}/thing/${thing},${thing} Ltd,`).sort(),
  );
});

test("the YAML shows a mistake at its line, and keeps its comments through a click", async (t) => {
  serveShop();
  const editor = new Clicking(await rig.open(t, "/editor", { colorScheme: "dark" }));
  const { tab, page, yaml } = editor;
  await editor.load(`${rig.site.url}/things`);
  await yaml.fill("css: .card\neach: true\nfields:\n  name: {css: h2, as: nmber}\n");
  await sees(tab, "Line 4:");
  assert.match(await tab.locator("li.wrong").textContent(), /nmber/);
  await shoot(tab, "editor-mistake");

  const mended = "css: .card  # ours\neach: true\nfields:\n  name: {css: h2}\n";
  await editor.step("show", () => yaml.fill(mended));
  assert.equal((await editor.take(page.getByText("$5.50"))).recipe, `${mended}  price: {css: .price, as: number}\n`);
  assert.equal((await editor.step("show", () => press(tab, "Undo"))).recipe, mended);
});

test("a load keeps the recipe's actions, and an undo leads back from a followed page", async (t) => {
  serveShop();
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { tab, page, yaml } = editor;
  const recipe = "render: {actions: [{click: h1}]}\ncss: .card\neach: true\nfields: {name: {css: h2}}\n";
  await yaml.fill(recipe);
  await until(() => tab.getByLabel("Render").isChecked());
  assert.equal((await editor.load(`${rig.site.url}/things`)).recipe, recipe);
  await sees(tab, "The recipe renders this page");

  await editor.follow(page.getByText("Desk"));
  await press(tab, "Undo");
  await sees(tab, "4 rows on this page");
  assert.equal(await yaml.inputValue(), recipe);
  await tab.reload();
  await sees(tab, "4 rows on this page");
});

test("the keyboard alone picks a value and refines a field", async (t) => {
  serveShop();
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { keyboard } = editor.tab;
  await editor.load(`${rig.site.url}/thing/Desk`);
  await editor.tab.getByRole("button", { name: "Load", exact: true }).focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowDown"]) {
    await keyboard.press(key);
  }
  assert.deepEqual((await editor.step("takeValue", () => keyboard.press("Enter"))).preview.rows, [{ weight: 4 }]);

  await editor.tab.getByRole("button", { name: "Refine weight" }).press("Enter");
  const refined = await editor.step("refine", () => editor.click(editor.page.getByText("Desk Ltd")));
  assert.deepEqual(refined.preview.rows, [{ weight: "Desk Ltd" }]);
});

test("a rendered page gives a recipe that renders", async (t) => {
  const script = `for (const name of ${JSON.stringify(THINGS)}) app.innerHTML += '<div class=row><a href=/' + name + '>' + name + '</a> <i>$3</i></div>'`;
  rig.site.pages.set("/app", `<!doctype html><div id=app></div><script>${script}</script>`);
  const editor = new Clicking(await rig.open(t, "/editor"));
  await editor.load(`${rig.site.url}/app`);
  await sees(editor.tab, "Render it to run its scripts.");

  assert.match((await editor.load(`${rig.site.url}/app`, true)).recipe, /^render: true/);
  assert.equal((await editor.rows()).length, THINGS.length);
});

test("a page that does not load says why, and another server finds a loaded one", async (t) => {
  serveShop();
  const tab = await rig.open(t, "/editor");
  await tab.getByLabel("URL of the page").fill(`${rig.site.url}/missing`);
  await press(tab, "Load");
  await sees(tab, "The page has not loaded: the server answered 404");

  const { id } = await rig.api("/editor/pages", { url: `${rig.site.url}/things` });
  const twin = await start(
    WEIR,
    ["web", "--bootstrap", rig.bootstrap, "--web-port", "0"],
    /is at (\S+)\//,
    rig.environment,
  );
  t.after(twin.stop);
  const edited = await rig.api.call({ url: twin.match[1] }, "/editor/edits", { action: "propose", page: id });
  assert.equal(edited.preview.total, 4);
});
