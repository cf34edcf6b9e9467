"""Watches Debian's PostgreSQL manual from nginx through the cache, and reads that with warcio."""

import contextlib
import json
import os
import pathlib
import shutil
import socket
import subprocess
import tempfile
import time

RECIPE = "{each: true, next: {css: a, all: true, only: /*.html}, fields: {title: //title, tag: {header: ETag}}}"
EDITED = ["/sql-select.html", "/tutorial-join.html", "/wal-intro.html"]
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  types { text/html html; }
  log_format short '$status $uri';
  access_log access.log short;
  gzip on;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
  server { listen 127.0.0.1:%d; root %s; }
}
"""
READ = """
import { createReadStream, readFileSync } from "node:fs";
import { WARCParser } from "warcio";
const titles = {};
for (const file of readFileSync(0, "utf8").split("\\n")) {
  for await (const record of new WARCParser(createReadStream(file))) {
    if (record.warcType === "response" && record.httpHeaders.statusCode === 200) {
      titles[record.warcTargetURI] = (await record.contentText()).match(/<title>(.*?)<\\/title>/s)[1];
    }
  }
}
console.log(JSON.stringify(titles));
"""


def install(folder):
    npm = ["npm", "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", folder, "warcio@2"]
    subprocess.run(npm, check=True)
    # A copy, since some of its pages are edited.
    return shutil.copytree(pathlib.Path(os.environ["CI_TOOLS"], "manuals/postgresql-doc-15/html"), folder / "html")


@contextlib.contextmanager
def nginx(folder, manual, port):
    (folder / "nginx.conf").write_text(NGINX % (port, manual))
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            assert server.poll() is None, "nginx did not start"
            yield
        finally:
            server.terminate()


def values(pages):
    return {path: record["value"] for path, record in pages.items()}


def main(folder):
    manual = install(folder)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    site = f"http://127.0.0.1:{port}"
    (folder / "manual.yaml").write_text(RECIPE)
    log = folder / "access.log"

    def crawl(name, command, *options):
        """Gives the output's records by path, and the status and path of each request for a page."""
        log.write_text("")
        start = time.monotonic()
        line = ["./weir", command, site + "/index.html", "--recipe", folder / "manual.yaml", "--max-pages", "5000"]
        line += ["--cache", folder / "cache", "--cache-key", folder / "key", *options]
        records = [json.loads(record) for record in subprocess.check_output(line).splitlines()]
        print(f"{name}: {len(records)} records in {time.monotonic() - start:.1f} s")
        pages = {record["url"].removeprefix(site): record for record in records}
        assert len(pages) == len(records)
        return pages, sorted(entry for entry in log.read_text().splitlines() if entry.endswith(".html"))

    watch = ["run", "--delay", "0", "--watch", "manual", "--state", folder / "state"]
    with nginx(folder, manual, port):
        first, requests = crawl("first", *watch)
        assert len(first) > 1000 and requests == sorted(f"200 {path}" for path in first)
        assert {record["change"] for record in first.values()} == {"new"}

        assert crawl("second", *watch) == ({}, sorted(f"304 {path}" for path in first))

        for path in EDITED:
            page = manual / path[1:]
            page.write_text(page.read_text().replace("<title>", "<title>Edited ", 1))
        third, requests = crawl("edited", *watch)
        assert requests == sorted(f"{200 if path in EDITED else 304} {path}" for path in first)
        assert {path: record["change"] for path, record in third.items()} == dict.fromkeys(EDITED, "changed")

    # With this delay, the crawl would take hours if its pages waited for their turns.
    offline, requests = crawl("offline", "try", "--offline", "--delay", "10s")
    assert values(offline) == values({**first, **third}) and not requests

    (folder / "read.mjs").write_text(READ)
    files = "\n".join(map(str, folder.glob("cache/**/*.warc")))
    titles = json.loads(subprocess.check_output(["node", folder / "read.mjs"], input=files, text=True))
    assert sorted(titles) == sorted(site + path for path in first)
    assert sorted(url for url in titles if titles[url].startswith("Edited ")) == [site + path for path in EDITED]
    print(f"warcio has read {len(titles)} pages")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
