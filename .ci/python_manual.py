"""Crawls the tutorial of Debian's Python manual into Markdown, and holds it against the HTML."""

import functools
import html.parser
import http.server
import json
import os
import pathlib
import re
import subprocess
import tempfile
import threading

RECIPE = "{each: true, next: {css: a, all: true, only: /tutorial/*}, main: true, as: markdown}"
NAVIGATION = ("Previous topic", "Next topic", "Report a Bug", "Show Source", "Quick search", "¶")


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Body(html.parser.HTMLParser):
    """The headings and code blocks within the element that Sphinx gives the role main."""

    def __init__(self, page):
        super().__init__()
        self.parts = []
        self.inside = None
        start = page.index('role="main"')
        self.feed(page[start : page.index('class="sphinxsidebar"', start)])

    def handle_starttag(self, tag, attrs):
        if re.fullmatch("pre|h[1-6]", tag):
            self.inside = tag
            self.parts.append([tag, ""])

    def handle_endtag(self, tag):
        if tag == self.inside:
            self.inside = None

    def handle_data(self, data):
        if self.inside:
            self.parts[-1][1] += data


def words(heading):
    return re.findall(r"[^\W_]+", re.sub(r"\]\(\S*\)", "", heading))


def parts_of(markdown):
    """The same for Markdown. A fence within a list is indented as a whole."""
    for found in re.finditer(r"(?ms)^([ >]*)(`{3,})\S*\n(.*?)\n\1\2$|^(#+) (.*?)$", markdown):
        indent, _, code, hashes, heading = found.groups()
        if hashes:
            yield f"h{len(hashes)}", words(heading)
        else:
            yield "pre", "\n".join(line[len(indent) :] for line in code.split("\n"))


def main(folder):
    manual = pathlib.Path(os.environ["CI_TOOLS"], "manuals/python3.11/html")
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=manual))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    (folder / "docs.yaml").write_text(RECIPE)
    url = f"http://127.0.0.1:{site.server_port}/tutorial/index.html"
    command = ["./weir", "run", url, "--recipe", folder / "docs.yaml", "--delay", "0"]
    results = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
    pages = {result["url"].rsplit("/", 1)[1]: result["value"] for result in results}
    assert sorted(pages) == sorted(page.name for page in manual.glob("tutorial/*.html")), sorted(pages)
    count = 0
    for name, markdown in pages.items():
        wanted = [
            (tag, text.removesuffix("\n") if tag == "pre" else words(text))
            for tag, text in Body((manual / "tutorial" / name).read_text()).parts
        ]
        assert list(parts_of(markdown)) == wanted, name
        assert not [word for word in NAVIGATION if word in markdown], name
        count += len(wanted)
    print(f"{len(pages)} pages, with {count} headings and code blocks intact")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
