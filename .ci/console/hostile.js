// Nothing of a scraped page may run in the user's browser, or make it request anything.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { Clicking } = require("./clicking");
const { SITE_KEY, rig, sees, serve, shoot } = require("./rig");

const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

const hostilePage = (url) => String.raw`<!doctype html>
<meta http-equiv=refresh content="600;url=${url}/refresh"><base href="${url}/base/" target=_top>
<link rel=preconnect href="${url}"><link rel=prefetch href="${url}/prefetch"><link rel=icon href="${url}/icon">
<link rel=stylesheet href="${url}/sheet.css" onload="alert('link')">
<style>@import "${url}/import.css"; @\69mport "${url}/escaped.css";
  @font-face { font-family: x; src: url(${url}/font) } h1 { font-family: x; cursor: url(${url}/cursor), auto }
  p { background: u\72l(${url}/escaped), image-set("${url}/set" 1x) } a:hover { background: url(${url}/hover) }</style>
<script>alert('inline'); fetch('${url}/fetch')</script><script src="${url}/script.js"></script>
<body onload="alert('body')" background="${url}/background">
<h1 onclick="alert('click')" onmouseover="alert('over')" data-weir-field=0>Headline &lt;img src=x onerror=alert(3)&gt;</h1>
<p style="background: url(${url}/inline)">Text</p>
<a href="javascript:alert('href')" ping="${url}/ping">Script link</a> <a href="${url}/away" download>Plain link</a>
<form action="${url}/form" name=cookie><input name=parentElement autofocus onfocus="alert('focus')">
<input type=image src="${url}/input"><button formaction="${url}/button" popovertarget=x>Send</button></form>
<img src="${url}/picture.svg" srcset="${url}/srcset 2x" onload="alert('img')" name=createElement id=body usemap=#m>
<picture><source srcset="${url}/source"><img src=x onerror="alert('error')"></picture>
<svg onload="alert('svg')"><script>alert('svg script')</script><image href="${url}/svg-image"/><use href="${url}/use#a"/>
<a href="javascript:alert('svg link')"><text y=20>Vector</text></a><animate attributeName=href to="javascript:alert(4)"/>
<rect fill="url(${url}/fill#a)" filter="url(${url}/filter#a)"/><foreignObject><iframe src="${url}/foreign"></iframe></foreignObject></svg>
<math><mtext><table><mglyph><style><!--</style><img title="--&gt;&lt;img src=1 onerror=alert(5)&gt;"></table></mtext></math>
<noscript><p title="</noscript><img src=x onerror=alert(6)>"></p></noscript>
<iframe src="${url}/frame" srcdoc="<script>alert('srcdoc')</script>"></iframe><object data="${url}/object"></object>
<embed src="${url}/embed"><video src="${url}/video" poster="${url}/poster" autoplay></video><audio src="${url}/audio" autoplay></audio>
<details open ontoggle="alert('toggle')"><summary>More</summary></details><template shadowrootmode=open><img src="${url}/shadow"></template>`;

test("a hostile page runs nothing, and only the service requests anything of it", async (t) => {
  const drawing =
    "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><script>alert('picture')</script></svg>";
  const site = await serve((request, response) => {
    const isSheet = request.url.endsWith(".css");
    response.writeHead(200, { "Content-Type": isSheet ? "text/css" : "image/svg+xml" });
    response.end(isSheet ? `</style><script>alert('sheet')</script>{} h1 { background: url(/from-sheet) }` : drawing);
  });
  const names = [];
  site.pages.set("/", hostilePage(site.url));
  const editor = new Clicking(await rig.open(t, "/editor"));
  const { tab, page } = editor;
  await editor.load(`${site.url}/`);
  await page.locator("img[src^='data:']").first().waitFor({ state: "attached" });

  assert.deepEqual((await editor.take(page.locator("h1"))).preview.rows, [
    { title: "Headline <img src=x onerror=alert(3)>" },
  ]);
  await editor.take(page.getByText("Send"));
  for (const link of [page.getByText("Script link"), page.getByText("Plain link")]) {
    await editor.click(link);
    await tab.keyboard.press("Escape");
  }
  await shoot(tab, "hostile");
  for (const element of await page.locator("body, body *").all()) {
    names.push(...(await element.evaluate((own) => [own.localName, ...own.getAttributeNames()])));
  }

  assert.deepEqual(
    names.filter((name) =>
      /^(on.*|script|i?frame|form|object|embed|video|meta|link|base|name|ping|srcset|image)$/.test(name),
    ),
    [],
  );
  assert.deepEqual(
    tab.frames().map((frame) => new URL(frame.url()).pathname),
    ["/", "/console/editor/frame.html"],
  );
  assert(site.requests.some(({ path }) => path === "/import.css"));
  assert.deepEqual(
    site.requests.filter(({ agent }) => !/weir/i.test(agent)),
    [],
  );
});

test("a site's key stays out of the editor, and no other site's page gets to use it", async (t) => {
  const echo = (request, response) =>
    response.end(`<h1>Key</h1><a href="/next?key=${request.headers["x-api-key"]}">Next</a>`);
  const keyed = await serve(echo, "127.0.0.2");
  const file = (type, text) => (request, response) => response.writeHead(200, { "Content-Type": type }).end(text);
  rig.site.pages.set("/moved", (request, response) =>
    response.writeHead(302, { Location: `${keyed.url}/logout` }).end(),
  );
  rig.site.pages.set("/loop.css", file("text/css", '@import "loop.css";'.repeat(200) + "url(" + " ".repeat(500_000)));
  rig.site.pages.set("/thief", `<link rel=stylesheet href=/loop.css><img src=/moved><img src=${keyed.url}/logout>`);
  const editor = new Clicking(await rig.open(t, "/editor"));
  await editor.load(`${rig.site.url}/thief`);
  await editor.page.locator("img[style*=max-height]").nth(1).waitFor({ state: "attached" });
  assert(!keyed.requests.some(({ path }) => path === "/logout"));

  await editor.load(`${keyed.url}/`);
  const { preview } = await editor.choose(editor.page.getByText("Next"), "Take its address", "takeAddress");
  assert.deepEqual(preview.rows, [{ link: `${keyed.url}/next?key=REDACTED` }]);
  assert(!JSON.stringify(await rig.api("/editor/pages", { url: keyed.url })).includes(SITE_KEY));
});

test("ids, values, names and messages stay text in every view", async (t) => {
  const escaped = MARKUP.replaceAll("<", "&lt;");
  rig.site.pages.set("/text", `<h1>${escaped}</h1>`);
  const extract = { fields: { [MARKUP]: "//h1", count: { css: "h1", as: "number" } } };
  await rig.runJob(MARKUP, [
    { url: `${rig.site.url}/text`, extract, keep: { [MARKUP]: [MARKUP] }, watch: { name: MARKUP } },
    { url: `${rig.site.url}/missing?${MARKUP}`, extract, keep: { note: MARKUP } },
  ]);
  const tab = await rig.open(t, "/");
  const id = encodeURIComponent(MARKUP);
  for (const address of ["/jobs", `/jobs/${id}`, `/jobs/${id}?show=failures`, "/watches", `/watches/${id}`]) {
    await tab.goto(`${rig.url}/#${address}`);
    await sees(tab.locator("td"), MARKUP);
    assert.equal(await tab.locator("main img, main script").count(), 0);
  }
});
