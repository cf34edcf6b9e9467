// Tokens, other sites, a service that goes away, and the demo.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { READ_TOKEN, TOKEN, WEIR, press, rig, sees, shoot, start } = require("./rig");

test("the token leaves the address bar, and a wrong one signs nobody in or out", async (t) => {
  const tab = await rig.open(t, "/jobs");
  await tab.goBack();
  assert.equal(tab.url(), `${rig.url}/#/`);
  await tab.goto(`${rig.url}/#token=wrong`);
  await sees(tab, "The link's token is not this server's.");
  assert.doesNotMatch(tab.url(), /token/);
  assert.deepEqual(await tab.context().cookies(), []);

  await Promise.all([tab.waitForEvent("load"), press(tab, "Sign out")]);
  await tab.getByLabel("Token").fill("wrong");
  await tab.keyboard.press("Enter");
  await sees(tab, "That is not this server's token.");
  await shoot(tab, "sign-in");
  await tab.getByLabel("Token").fill(TOKEN);
  await tab.keyboard.press("Enter");
  await tab.getByRole("heading", { name: "Overview" }).waitFor();
});

test("another site can neither call the API, nor frame the console, nor make the editor load a page", async (t) => {
  const tab = await rig.open(t, "/");
  const other = await (await rig.browser.newContext({ storageState: await tab.context().storageState() })).newPage();
  t.after(() => other.context().close());
  const bait = `${rig.url}/#/editor?url=${rig.site.url}/bait`;
  rig.site.pages.set("/other", `<iframe src="${rig.url}/"></iframe><a href="${bait}">Go</a>`);
  await other.goto(`${rig.site.url}/other`);
  await other.evaluate(
    (route) => fetch(route, { method: "POST", mode: "no-cors", credentials: "include" }).catch(() => {}),
    `${rig.url}/v1/hosts/example.test/pause`,
  );
  assert.equal(await other.frameLocator("iframe").getByRole("navigation").count(), 0);
  await other.getByText("Go").click();
  await sees(other, "Give the URL of a page");

  assert.deepEqual(await rig.api("/hosts"), []);
  assert(!rig.site.requests.some(({ path }) => path === "/bait"));
});

test("the read token sees no button that changes anything", async (t) => {
  await rig.runJob("broken", [{ url: `${rig.site.url}/missing`, extract: "//h1" }]);
  await rig.api("/hosts/held.test/pause", {});
  t.after(() => rig.api("/hosts/held.test/resume", {}));
  const tab = await rig.open(t, "/", { token: READ_TOKEN });
  for (const [address, text] of [
    ["/", "held.test"],
    ["/jobs", "broken"],
    ["/jobs/broken?show=failures&reason=http_status", "404 Not Found"],
    ["/editor", "Your token may only read"],
    ["/new", "Your token may only read"],
  ]) {
    await tab.goto(`${rig.url}/#${address}`);
    await sees(tab, text);
    const buttons = await tab.locator("button, .button, [href='#/editor']").allInnerTexts();
    assert.deepEqual(
      buttons.filter((name) => !/^(Dark|Sign out|Download .*)$/.test(name)),
      [],
    );
  }
});

test("the console says when its server is away, and comes back by itself", async (t) => {
  const web = (port) =>
    start(WEIR, ["web", "--bootstrap", rig.bootstrap, "--web-port", port], /is at (\S+:(\d+))\//, rig.environment);
  const first = await web("0");
  const tab = await rig.open(t, "/jobs", { url: first.match[1] });
  await sees(tab, "Last change");
  await first.stop();
  await sees(tab, "The service is away.");
  await shoot(tab, "away");

  t.after((await web(first.match[2])).stop);
  await tab.getByText("The service is away.").waitFor({ state: "detached" });
});

test("the demo prints one link, and has something to look at", async (t) => {
  const demo = await start(WEIR, ["demo", "--web"], /^The console is at (\S+)\/#token=(\w+) [^\n]*\n$/);
  t.after(demo.stop);
  const tab = await rig.open(t, "/watches", { url: demo.match[1], token: demo.match[2] });
  await sees(tab, "Vanished: copies");
  await tab.goto(`${demo.match[1]}/#/jobs/authors`);
  await sees(tab, "Jane Austen");
});
