"""Checks that the Markdown of the PostgreSQL and Python manuals has no number that Chromium does not show.

It takes every 25th page, and the small ones with raised, lowered or struck text or a formula. With --all it takes all.
"""

import collections
import functools
import http.server
import json
import os
import pathlib
import queue
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading

MANUALS = ("postgresql-doc-15/html", "python3.11/html")
RECIPE = "fields: {main: {main: true, as: markdown}, body: {css: body, as: markdown}}"
TRICKY = re.compile(r'<(sup|sub|del|math)\b|class="(math|linenos)|<ol[^>]* (start|reversed)')
SMALL = 150_000
LARGE = ("--max-result", "8MB")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")

# Shows each page, and each Markdown as markdown-it renders it, in a frame, and posts their texts.
READER = """<!doctype html><script src="/markdown-it.js"></script><iframe width=1280 height=800></iframe><script>
const frame = document.querySelector("iframe");
const show = (key, value) => new Promise(done => {
  frame.onload = done;
  if (key === "src") frame.removeAttribute("srcdoc");
  frame[key] = value;
});
// innerText joins 2 and a raised 31 to 231, and lacks the numbers of lists.
function seen() {
  const page = frame.contentDocument, edits = [];
  // Python's index of modules folds its packages, and a click opens each.
  page.querySelectorAll("img.toggler").forEach(toggler => toggler.click());
  for (const element of page.body.querySelectorAll("*")) {
    const style = frame.contentWindow.getComputedStyle(element);
    if (/super|sub/.test(style.verticalAlign) || style.textDecorationLine.includes("line-through")) {
      edits.push(() => { element.before(" "); element.after(" "); });
    } else if (element.localName === "ol" && style.listStyleType === "decimal") {
      const items = [...element.children];
      let number = element.reversed && !element.hasAttribute("start") ? items.length : element.start;
      for (const item of items) {
        const shown = item.hasAttribute("value") ? item.value : number;
        edits.push(() => item.prepend(shown + " "));
        number = shown + (element.reversed ? -1 : 1);
      }
    } else if (element.localName === "details") {
      edits.push(() => { element.open = true; });
    }
  }
  edits.forEach(edit => edit());
  return page.body.innerText;
}
(async () => {
  const markdown = markdownit({html: true, maxNesting: 200});
  for (const {url, value} of await (await fetch("/results.json")).json()) {
    const texts = {url};
    await show("src", url);
    texts.page = seen();
    for (const name in value) {
      await show("srcdoc", markdown.render(value[name] ?? "").replaceAll("<img ", "<img-off "));
      texts[name] = seen();
    }
    await fetch("/", {method: "POST", body: JSON.stringify(texts)});
  }
})();
</script>"""


class Site(http.server.SimpleHTTPRequestHandler):
    texts = queue.Queue()

    def do_POST(self):
        self.texts.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(204)
        self.end_headers()

    def end_headers(self):
        self.send_header("Content-Security-Policy", "default-src 'self' 'unsafe-inline'")
        super().end_headers()

    def log_message(self, *_):
        pass


def install(folder):
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", folder, "markdown-it@14.1.0"], check=True)
    root = shutil.copytree(pathlib.Path(os.environ["CI_TOOLS"], "manuals"), folder / "manuals", symlinks=True)
    shutil.copy(folder / "node_modules/markdown-it/dist/markdown-it.js", root)
    (root / "reader.html").write_text(READER)
    return root


def chosen(root):
    for manual in MANUALS:
        for i, page in enumerate(sorted((root / manual).rglob("*.html"))):
            small = page.stat().st_size < SMALL
            if "--all" in sys.argv or (small and (i % 25 == 0 or TRICKY.search(page.read_text()))):
                yield page.relative_to(root)


def numbers(text):
    return collections.Counter(NUMBER.findall(text))


def faults(texts):
    """The body also has a menu for small screens, which only a linked style sheet hides, so it may repeat a number."""
    page, main, body = (numbers(texts[name]) for name in ("page", "main", "body"))
    found = {"main adds": main - page, "body adds": body.keys() - page.keys(), "body lacks": page - body}
    return [f"{texts['url']}: {what} {sorted(which)[:10]}" for what, which in found.items() if which]


def main(folder):
    root = install(folder)
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Site, directory=root))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    origin = f"http://127.0.0.1:{site.server_port}"
    urls = [f"{origin}/{page}" for page in chosen(root)]
    (folder / "urls.txt").write_text("\n".join(urls))
    (folder / "recipe.yaml").write_text(RECIPE)
    run = subprocess.run(
        ["./weir", "run", folder / "urls.txt", "--recipe", folder / "recipe.yaml", "--delay", "0", *LARGE],
        stdout=subprocess.PIPE,
    )
    results = [json.loads(line) for line in run.stdout.splitlines()]
    assert run.returncode == 0 and len(results) == len(urls), (run.returncode, len(results), len(urls))
    (root / "results.json").write_text(json.dumps(results))
    chromium = subprocess.Popen(
        [
            "chromium-headless-shell",
            "--no-sandbox",
            "--remote-debugging-port=0",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={folder / 'profile'}",
            f"{origin}/reader.html",
        ],
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        seen = [Site.texts.get(timeout=300) for _ in results]
    finally:
        # Debian's command is a script, which would leave the browser behind.
        os.killpg(chromium.pid, signal.SIGTERM)
        chromium.wait()
    wrong = [fault for texts in seen for fault in faults(texts)]
    assert not wrong, "\n".join([f"{len(wrong)} faults:", *wrong])
    count = sum(numbers(texts["body"]).total() for texts in seen)
    print(f"{len(seen)} pages, whose Markdown has {count} numbers, all as Chromium shows them")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        main(pathlib.Path(scratch))
