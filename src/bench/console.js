// Times the console's views beside 10,000 jobs and a million results, and clicks in its editor on real pages.
// Usage: .ci/console/run src/bench/console.js PAGES
const fs = require("node:fs");
const zlib = require("node:zlib");
const { Clicking } = require("../../.ci/console/clicking");
const { rig, until } = require("../../.ci/console/rig");

const JOBS = 10_000;
const LISTS = 1000;
const ROUNDS = 5;

const VIEWS = [
  ["overview", "/", "canvas"],
  ["jobs", "/jobs", "td a"],
  ["a search among the jobs", "/jobs?search=small-1234", "td a"],
  ["the jobs in one state", "/jobs?state=done", "td a"],
  ["the job of a million results", "/jobs/large", "td"],
  ["the oldest job", "/jobs/small-0", "td"],
  ["watches", "/watches", "td a"],
  ["a watch", "/watches/list", "ins"],
];

function report(name, times) {
  const sorted = times.map(Math.round).sort((one, other) => one - other);
  const at = (share) => sorted[Math.floor(share * (sorted.length - 1))];
  console.log(`| ${name} | ${times.length} | ${at(0.5)} | ${at(0.9)} | ${at(1)} |`);
}

async function fill() {
  const { pages, url } = rig.site;
  const items = Array.from({ length: 1000 }, (_, n) => `<li><b>Item ${n}</b><i>${n}.50</i>`);
  pages.set("/one", "<h1>One</h1>").set("/list", `<ul>${items.join("")}</ul>`);
  const extract = { css: "li", each: true, fields: { name: { css: "b" }, price: { css: "i", as: "number" } } };
  await rig.runJob("watch", [{ url: `${url}/list`, extract, watch: { name: "list", key: "name" } }]);
  const small = Array.from({ length: JOBS }, (_, n) =>
    JSON.stringify({ id: `small-${n}`, url: `${url}/one`, extract: "//h1" }),
  );
  fs.writeFileSync(`${rig.folder}/small.jsonl`, small.join("\n"));
  await rig.send(`${rig.folder}/small.jsonl`);
  await rig.api("/jobs", { id: "large", events: Array(LISTS).fill({ url: `${url}/list`, extract }) });
  await until(async () => (await rig.api("/status")).lag === 0 && (await rig.api("/jobs/large")).state === "done");
}

/** Each time is that of a whole page load, until the view's data shows. */
async function timeViews(tab) {
  for (const [name, address, shown] of VIEWS) {
    const times = [];
    while (times.length < ROUNDS) {
      await tab.goto("about:blank");
      await tab.goto(`${rig.url}/#${address}`, { waitUntil: "commit" });
      const now = await tab.waitForFunction((css) => document.querySelector(css) && performance.now(), shown);
      times.push(await now.jsonValue());
    }
    report(name, times);
  }
}

/** From the click until the table and the marks have changed. */
async function timeClicks(tab, folder) {
  await tab.goto(`${rig.url}/#/editor`);
  const editor = new Clicking(tab);
  const times = [];
  const files = fs.readdirSync(folder).filter((file, index) => file.endsWith(".html.gz") && index % 6 === 3);
  for (const file of files) {
    rig.site.pages.set(`/${file}`, zlib.gunzipSync(fs.readFileSync(`${folder}/${file}`)).toString());
    await editor.load(`${rig.site.url}/${file}`);
    const values = editor.page.locator(":is(h1, h2, time, p):not(a *, :has(*)):visible", { hasText: /\w{3}/ });
    for (const value of (await values.all()).slice(0, 2)) {
      if (await editor.yaml.inputValue()) {
        await editor.startOver();
      }
      const watch = await tab.evaluateHandle(() => {
        const moments = {};
        const page = document.querySelector("iframe").contentDocument;
        page.addEventListener("click", () => (moments.click ??= performance.now()), true);
        const marks = new MutationObserver(() => (moments.shown ??= performance.now()));
        marks.observe(page, { subtree: true, attributeFilter: ["data-weir-field"] });
        return moments;
      });
      await editor.click(value);
      const done = tab.waitForFunction(({ click, shown }) => shown && shown - click, watch, { timeout: 5000 });
      await done.then(
        async (time) => times.push(await time.jsonValue()),
        () => console.error(`A click on ${file} has marked nothing.`),
      );
    }
    if (await editor.yaml.inputValue()) {
      await editor.startOver();
    }
  }
  report("a click in the editor", times);
}

(async () => {
  await rig.start(["--per-host", "16"]);
  try {
    await fill();
    const tab = await rig.open({ after() {} }, "/");
    console.log("| Milliseconds for | Times | Median | 9 of 10 | Most |\n|---|---|---|---|---|");
    await timeViews(tab);
    await timeClicks(tab, process.argv[2]);
  } finally {
    await rig.stop();
  }
})();
