// The editor as a user works it.
const { downloaded, press, sees, until } = require("./rig");

class Clicking {
  constructor(tab) {
    this.tab = tab;
    this.page = tab.frameLocator("iframe");
    this.loads = new Set();
    tab.on("request", (request) => request.url().endsWith("/files") && this.loads.add(request));
    tab.on("requestfinished", (request) => this.loads.delete(request));
    tab.on("requestfailed", (request) => this.loads.delete(request));
    this.yaml = tab.getByLabel("The recipe as YAML");
  }

  /** Does something, and waits until the server has answered this step. */
  async step(action, work) {
    const isStep = (response) =>
      response.url().endsWith("/edits") && response.request().postDataJSON().action === action;
    const [response] = await Promise.all([this.tab.waitForResponse(isStep), work()]);
    const edited = await response.json();
    if (!response.ok()) {
      throw new Error(edited.detail);
    }
    await until(async () => (await this.yaml.inputValue()) === edited.recipe);
    return edited;
  }

  async load(url, render = false) {
    await this.tab.getByLabel("URL of the page").fill(url);
    await this.tab.getByLabel("Render").setChecked(render);
    const edited = await this.step("open", () => press(this.tab, "Load"));
    await this.tab.locator("iframe").waitFor();
    return edited;
  }

  startOver() {
    return this.step("show", () => press(this.tab, "Start over"));
  }

  /** Scrolls to the element's first words, and gives their place as shares of the frame. */
  find(element) {
    return element.evaluate((own) => {
      const texts = own.ownerDocument.createTreeWalker(own, own.ownerDocument.defaultView.NodeFilter.SHOW_TEXT);
      while (texts.nextNode() && !texts.currentNode.data.trim());
      const range = own.ownerDocument.createRange();
      range.selectNode(texts.currentNode);
      (texts.currentNode.parentElement ?? own).scrollIntoView({ block: "center" });
      const { left, top, width, height } = range.getClientRects()[0];
      const view = own.ownerDocument.defaultView;
      return { x: (left + width / 2) / view.innerWidth, y: (top + height / 2) / view.innerHeight };
    });
  }

  /** Clicks on them with the mouse, whatever covers them, once no file that arrives can move them. */
  async click(element) {
    let spot;
    await until(async () => {
      const before = spot;
      spot = await this.find(element);
      return this.loads.size === 0 && before?.x === spot.x && before?.y === spot.y;
    });
    const frame = await this.tab.locator("iframe").boundingBox();
    await this.tab.mouse.click(frame.x + spot.x * frame.width, frame.y + spot.y * frame.height);
  }

  take(element) {
    return this.step("takeValue", async () => {
      await this.click(element);
      if (await element.evaluate((own) => own.closest("a[href]") || own.querySelector("a[href]"))) {
        await this.tab.getByRole("menuitem", { name: "Take what it shows" }).click();
      }
    });
  }

  async choose(link, words, action) {
    await this.click(link);
    return this.step(action, () => this.tab.getByRole("menuitem", { name: words }).click());
  }

  async follow(link) {
    await this.choose(link, "Follow it", "open");
    await this.tab.locator("iframe").waitFor();
  }

  async rename(field, name) {
    await this.tab.getByLabel(`Name of ${field}`, { exact: true }).fill(name);
    return this.step("rename", () => this.tab.keyboard.press("Enter"));
  }

  remove(field) {
    return this.step("remove", () => press(this.tab, `Remove ${field}`));
  }

  /** Runs the recipe as a job, and gives the file that this button downloads. */
  async run(button) {
    await press(this.tab, "Run as a job");
    await press(this.tab, "Run");
    await sees(this.tab, /^Done$/);
    return downloaded(this.tab, button);
  }

  /** The same as rows, each with its kept values. */
  async rows() {
    const lines = (await this.run("Download JSON Lines")).trim().split("\n");
    return lines.map((line) => JSON.parse(line)).map(({ keep, value }) => ({ ...keep, ...value }));
  }
}

module.exports = { Clicking };
