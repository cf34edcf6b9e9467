// A real service with its console, a site on loopback, and a browser.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const readline = require("node:readline");
const { chromium } = require("playwright-core");

const WEIR = process.env.WEIR_COMMAND ?? path.resolve("weir");
const SHOTS = "target/ci/console";
const TOKEN = "full-token-0123456789";
const READ_TOKEN = "read-token-0123456789";
const SITE_KEY = "key-5f4e3d2c1b0a";
const PATIENCE_MILLIS = Number(process.env.WEIR_PATIENCE ?? 90_000);

/** Serves each path of `pages`, which is HTML or a function of the response, and notes all requests. */
async function serve(otherwise = (request, response) => response.writeHead(404).end(), host = "127.0.0.1") {
  const pages = new Map();
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push({ path: request.url, agent: request.headers["user-agent"] ?? "" });
    const page = pages.get(request.url);
    if (typeof page === "string") {
      response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(page);
    } else {
      (page ?? otherwise)(request, response);
    }
  });
  await once(server.listen(0, host).unref(), "listening");
  return { server, pages, requests, url: `http://${host}:${server.address().port}` };
}

/** Starts a program, and gives it with the first match in its output. */
async function start(command, commandArguments, pattern, environment) {
  const child = spawn(command, commandArguments, { env: { ...process.env, ...environment } });
  process.on("exit", () => child.kill());
  let said = "";
  const match = await new Promise((resolve, reject) => {
    for (const input of [child.stdout, child.stderr]) {
      readline.createInterface({ input }).on("line", (line) => {
        said += `${line}\n`;
        return pattern.test(said) && resolve(pattern.exec(said));
      });
    }
    child.on("exit", () => reject(new Error(`${command} has ended:\n${said}`)));
  });
  const stop = () => (child.stdin.end(), child.kill(), child.exitCode ?? once(child, "exit"));
  return { child, match, stop };
}

async function until(condition) {
  for (const end = Date.now() + PATIENCE_MILLIS; !(await condition());) {
    assert(Date.now() < end, `it never held that ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

class Rig {
  async start(options = []) {
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "weir-console-"));
    this.recipes = path.join(this.folder, "recipes");
    fs.mkdirSync(this.recipes);
    fs.mkdirSync(SHOTS, { recursive: true });
    this.site = await serve();
    // Real pages name files on real hosts. This proxy refuses them, so no request leaves the machine.
    const proxy = await serve();
    proxy.server.on("connect", (request, socket) => socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"));
    this.environment = {
      WEIR_WEB_TOKEN: TOKEN,
      WEIR_WEB_READ_TOKEN: READ_TOKEN,
      http_proxy: proxy.url,
      https_proxy: proxy.url,
      no_proxy: "127.0.0.1,127.0.0.2",
    };
    fs.writeFileSync(`${this.folder}/sites.yaml`, `127.0.0.2: {allowHttp: true, headers: {X-Api-Key: ${SITE_KEY}}}`);
    const settings = `--port 0 --web-port 0 --allow-network 127.0.0.0/30 --trust-proxy --delay 0 --retries 0 --outage-wait 0`;
    this.service = await start(
      WEIR,
      [
        "serve",
        ...settings.split(" "),
        "--data",
        `${this.folder}/data`,
        "--recipes",
        this.recipes,
        "--sites",
        `${this.folder}/sites.yaml`,
        ...options,
      ],
      /is at (\S+)\/[^]*is ready for events on \S+ at (\S+)/,
      this.environment,
    );
    [, this.url, this.bootstrap] = this.service.match;
    const executablePath = execFileSync("sh", ["-c", "command -v chromium-headless-shell"], {
      encoding: "utf8",
    }).trim();
    this.browser = await chromium.launch({ executablePath });
  }

  async stop() {
    await this.browser?.close();
    await this.service?.stop();
    fs.rmSync(this.folder, { recursive: true });
  }

  /** Calls the API, with a POST if there is a body. */
  async api(route, body) {
    const response = await fetch(`${this.url}/v1${route}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers: { Authorization: `Bearer ${TOKEN}` },
    });
    assert(response.ok, `${route}: ${response.ok || (await response.text())}`);
    return response.json();
  }

  async send(file) {
    const sender = await start(WEIR, ["send", file, "--bootstrap", this.bootstrap], /^Sent/m);
    await sender.stop();
  }

  async runJob(id, events) {
    await this.api("/jobs", { id, events });
    await until(async () => (await this.api(`/jobs/${encodeURIComponent(id)}`)).state === "done");
  }

  /** A new tab that is signed in. When the test ends, it must have met no error and asked no other host. */
  async open(test, address, { token = TOKEN, url = this.url, ...options } = {}) {
    const context = await this.browser.newContext({ viewport: { width: 1400, height: 860 }, ...options });
    const tab = await context.newPage();
    const faults = [];
    tab.setDefaultTimeout(PATIENCE_MILLIS);
    tab.on("pageerror", (error) => faults.push(error.stack));
    tab.on("dialog", (dialog) => faults.push(`a script has said ${dialog.message()}`) && dialog.dismiss());
    context.on("requestfinished", (request) => request.url().startsWith(url) || faults.push(request.url()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    await tab.goto(`${url}/#token=${token}`);
    await tab.getByRole("navigation", { name: "Views" }).waitFor();
    await tab.goto(`${url}/#${address}`);
    return tab;
  }
}

const shoot = (tab, name) => tab.screenshot({ path: `${SHOTS}/${name}.png` });
const press = (tab, name) => tab.getByRole("button", { name, exact: true }).click();
const sees = (tab, text) => tab.getByText(text).first().waitFor();

/** The text of the file that a button downloads. */
async function downloaded(tab, button) {
  const [file] = await Promise.all([tab.waitForEvent("download"), press(tab, button)]);
  return fs.readFileSync(await file.path(), "utf8");
}

module.exports = {
  READ_TOKEN,
  SITE_KEY,
  TOKEN,
  WEIR,
  downloaded,
  press,
  rig: new Rig(),
  sees,
  serve,
  shoot,
  start,
  until,
};
