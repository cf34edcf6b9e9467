// The overview, jobs and watches.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { test } = require("node:test");
const { downloaded, press, rig, sees, shoot, until } = require("./rig");

const FIELDS = { fields: { name: "//h1", tags: { css: "li", all: true }, code: { css: "b", as: "number" } } };

test("with nothing to show, each view says so", async (t) => {
  const tab = await rig.open(t, "/");
  await sees(tab, "No host has a queue");
  for (const [address, text] of [
    ["/jobs", "There are no jobs yet"],
    ["/jobs/none", "No job has this id"],
    ["/watches", "Nothing is watched"],
    ["/watches/none", "There is no such watch"],
    ["/editor", "Give the URL of a page"],
    ["/nowhere", "The console has no such view"],
  ]) {
    await tab.goto(`${rig.url}/#${address}`);
    await sees(tab, text);
  }
});

test("a job from a spreadsheet's file is retried, paged through and downloaded", async (t) => {
  const { pages, url } = rig.site;
  const product = (n) => `<h1>Lamp ${n}</h1><ul><li>red<li>tall</ul>${n % 2 ? "<b>12345678901234567891</b>" : ""}`;
  const numbers = Array.from({ length: 60 }, (_, n) => n);
  numbers.slice(1).forEach((n) => pages.set(`/lamp/${n}`, product(n)));
  const tab = await rig.open(t, "/jobs");
  await tab.getByRole("link", { name: "New job" }).click();
  const csv = `\uFEFFURL;Größe\r\n${numbers.map((n) => `${url}/lamp/${n};${n} cm\r\n`).join("")}`;
  await tab.getByLabel("Or a file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(csv) });
  await tab.getByLabel("The recipe as YAML").fill("fields:\n  name: {css: 'h1['}");
  await tab.getByLabel("Id", { exact: true }).fill("lamps/1 ?#%");
  await press(tab, "Start the job");
  await sees(tab, "Line 2 of the recipe");
  await shoot(tab, "new-job");
  await tab.getByLabel("The recipe as YAML").fill(JSON.stringify(FIELDS));
  await press(tab, "Start the job");

  await sees(tab, "Results (59)");
  await sees(tab, "12345678901234567891");
  assert.match(await tab.locator("li", { hasText: "code" }).innerText(), /51%/);
  await tab.getByText("2 items").first().click();
  await tab.getByRole("listitem").getByText("tall", { exact: true }).waitFor();
  await shoot(tab, "job");
  await press(tab, "Next");
  await sees(tab, "51 to 59");
  await tab.getByRole("link", { name: "http_status" }).click();
  await sees(tab, "404 Not Found");
  pages.set("/lamp/0", product(0));
  await press(tab, "Retry these");
  await tab.getByRole("link", { name: "Results (60)" }).click();

  const lines = (await downloaded(tab, "Download CSV")).trim().split("\r\n");
  assert.equal(lines[0], "id,url,Größe,name,tags,code,problems");
  assert.equal(lines.length, 61);
  await tab.reload();
  await tab.getByRole("heading", { name: "lamps/1 ?#%" }).waitFor();
});

test("a job says that it waits for a paused host, and can be paused and cancelled", async (t) => {
  t.after(() => rig.api("/hosts/127.0.0.1/resume", {}));
  const held = [];
  const urls = Array.from({ length: 20 }, (_, n) => `/slow/${n}`);
  urls.forEach((path) => rig.site.pages.set(path, (request, response) => held.push(response)));
  const tab = await rig.open(t, "/new");
  await tab.getByLabel("URLs, one on each line").fill(urls.map((path) => rig.site.url + path).join("\n"));
  await tab.getByLabel("The recipe as YAML").fill("css: h1");
  await tab.getByLabel("Id", { exact: true }).fill("slow");
  await press(tab, "Start the job");
  await sees(tab, "127.0.0.1 is limited by");

  await tab.getByRole("link", { name: "Overview" }).click();
  await press(tab, "Pause 127.0.0.1");
  await sees(tab, /^Paused$/);
  await tab.getByRole("img", { name: /^Lag, at most [1-9]/ }).waitFor();
  await tab.getByRole("region", { name: "Instances" }).getByText(" MB").waitFor();
  await shoot(tab, "overview");
  held.forEach((response) => response.end("<h1>Late</h1>"));

  await tab.getByRole("link", { name: "Editor" }).click();
  await tab.getByLabel("URL of the page").fill(`${rig.site.url}/lamp/1`);
  await press(tab, "Load");
  await sees(tab, "127.0.0.1 is limited by a pause");

  await tab.getByRole("link", { name: "Jobs" }).click();
  await sees(tab, "127.0.0.1 is paused.");
  await shoot(tab, "jobs");
  await tab.getByLabel("Search by id").fill("SLO");
  await tab.getByRole("link", { name: "lamps" }).waitFor({ state: "detached" });
  await tab.getByRole("link", { name: "Done" }).click();
  await sees(tab, "No job matches");
  await tab.goBack();
  await tab.getByRole("link", { name: "slow" }).click();
  await press(tab, "Pause");
  await sees(tab, "The job is paused until it is resumed.");
  await press(tab, "Cancel");
  await press(tab, "Cancel the job");
  await sees(tab, /^Cancelled$/);
  await tab.getByRole("link", { name: "Overview" }).click();
  await press(tab, "Resume 127.0.0.1");
  await sees(tab, "No host has a queue");
});

test("a watch shows a change with before and after, and a vanished field leads to its repair", async (t) => {
  const shop = (name, first) =>
    `<ul>${Array.from({ length: 12 }, (_, n) => `<li><h2>Lamp ${n}</h2><p class=${name}>$${n ? 100 + 7 * n : first}</p>`).join("")}</ul>`;
  const recipe = "# Ours.\ncss: li\neach: true\nfields:\n  name: {css: h2}\n  price: {css: .price, as: number}\n";
  fs.writeFileSync(`${rig.recipes}/shop.yaml`, recipe);
  await until(async () => (await rig.api("/recipes")).length > 0);
  rig.site.pages.set("/shop", shop("price", "24.50"));
  const watch = { name: "prices/a", key: "name", every: "1s" };
  await rig.api("/jobs", { id: "prices", events: [{ url: `${rig.site.url}/shop`, recipe: "shop", watch }] });
  t.after(() => rig.api("/jobs/prices/cancel", {}));
  const tab = await rig.open(t, "/watches");
  await tab.getByRole("link", { name: "prices/a" }).click();
  await sees(tab, "12 new");

  rig.site.pages.set("/shop", shop("price", "19.99"));
  assert.match(await tab.locator(".difference").innerText(), /price\s+24.5\s+→\s+19.99/);
  rig.site.pages.set("/shop", shop("amount", "19.99"));
  await sees(tab, "The recipe no longer finds price.");
  await shoot(tab, "watch");
  await press(tab, "Repair the recipe");
  await sees(tab, "Mended from");
  await shoot(tab, "repair");
  await press(tab, "Save");
  await tab.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await press(tab, "Replace");
  await sees(tab, "Saved as shop.");

  assert.equal(fs.readFileSync(`${rig.recipes}/shop.yaml`, "utf8"), recipe.replace(".price", ".amount"));
  await tab.getByRole("link", { name: "Watches" }).click();
  await sees(tab.getByRole("row", { name: "prices/a" }), /^Complete$/);
  await shoot(tab, "watches");
});

for (const [way, extract, shown] of [
  ["the recipe follows", { css: "a", each: true, follow: { fields: { sku: { css: ".sku" } } } }, "1 row on this page"],
  [
    "a field follows",
    { css: "li", each: true, fields: { name: "a", sku: { css: "a", follow: { css: ".sku" } } } },
    "from these links",
  ],
]) {
  test(`a field is repaired on its own page if ${way} a link`, async (t) => {
    const { pages, url } = rig.site;
    const numbers = Array.from({ length: 12 }, (_, n) => n);
    const serve = (name) =>
      numbers.forEach((n) => pages.set(`/sku/${n}`, `<h1>Lamp</h1><p class=${name}>SKU-${7000 + n}</p>`));
    pages.set("/skus", `<ul>${numbers.map((n) => `<li><a href=/sku/${n}>Lamp ${n}</a>`).join("")}</ul>`);
    for (const name of ["sku", "code"]) {
      serve(name);
      await rig.runJob(way, [{ url: `${url}/skus`, extract, watch: { name: way, key: extract.fields && "name" } }]);
    }
    const tab = await rig.open(t, `/watches/${way}`);
    await press(tab, "Repair the recipe");
    await sees(tab, "to {css: .code}");
    await sees(tab, shown);
  });
}

test("no view is wider than a narrow window, in the dark", async (t) => {
  const tab = await rig.open(t, "/", { viewport: { width: 380, height: 760 }, colorScheme: "dark" });
  for (const address of ["/", "/jobs", "/jobs/prices", "/new", "/watches", "/watches/prices%2Fa", "/editor"]) {
    await tab.goto(`${rig.url}/#${address}`);
    await tab.locator(".panel").first().waitFor();
    await until(async () => (await tab.locator(".loading").count()) === 0);
    await shoot(tab, `narrow${address.replace(/\W+/g, "-")}`);
    assert.equal(await tab.locator("html").evaluate((html) => html.scrollWidth), 380, address);
  }
});
