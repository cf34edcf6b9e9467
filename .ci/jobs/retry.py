"""Crawls the PostgreSQL manual while 5% of its pages fail, and then retries: in a service, and with run --retry."""

import collections
import functools
import http.server
import json
import os
import pathlib
import random
import subprocess
import threading

import servers

MANUAL = pathlib.Path(os.environ["CI_TOOLS"], "manuals/postgresql-doc-15/html")
RECIPE = "{each: true, next: {css: a, all: true, only: '*.html'}, fields: {title: //title, links: count(//a)}}"
QUICK = ["--retries", "0", "--outage-wait", "0"]
HANG_UP = 0

# The status of each page that fails at present, and how often each other page has been served.
broken = {}
served = collections.Counter()


class Site(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        status = broken.get(self.path[1:])
        if status is None:
            served[self.path] += 1
            super().do_GET()
        elif status != HANG_UP:
            self.send_error(status)

    def log_message(self, *_):
        pass


def weir(*words, exit=0):
    done = subprocess.run([servers.ROOT / "weir", *words], capture_output=True, text=True)
    assert done.returncode == exit, f"{words} exited with {done.returncode}:\n{done.stderr}"
    return done.stdout


def rows(lines):
    return sorted(json.dumps([result["url"], result["value"]]) for result in map(json.loads, lines.splitlines()))


def break_pages(seed):
    """The index and the list of releases are among them, so some pages are found only by the retry."""
    names = sorted(page.name for page in MANUAL.glob("*.html") if page.name != "index.html")
    chosen = random.Random(seed).sample(names, len(names) // 20) + ["bookindex.html", "release.html"]
    served.clear()
    broken.update((name, (500, 404, 403, HANG_UP)[n % 4]) for n, name in enumerate(chosen))


def mend(statuses):
    for name in [name for name, status in broken.items() if status in statuses]:
        del broken[name]


def check(what, found, clean, failures):
    assert found == clean, f"{what}: {len(found)} results, and the clean crawl has {len(clean)}"
    assert max(served.values()) == 1, f"{what}: loaded again: {served.most_common(5)}"
    print(f"{what}: {failures} failures, and then {len(found)} results, each from one request")


def in_a_run(folder, crawl, clean):
    output, failed = folder / "pages.jsonl", folder / "failed.jsonl"
    run = ["run", *crawl, *QUICK, "--delay", "0", "--ignore-robots", "--output", output, "--failures", failed]
    break_pages(1)
    weir(*run, exit=1)
    failures = len(failed.read_text().splitlines())
    mend([500, 404])
    weir(*run, "--retry", exit=1)
    assert {json.loads(line)["url"].rsplit("/", 1)[1] for line in failed.read_text().splitlines()} <= set(broken)
    broken.clear()
    weir(*run, "--retry")
    assert failed.read_text() == ""
    check("run --retry", rows(output.read_text()), clean, failures)


def in_a_service(folder, crawl, clean):
    port = servers.free_port()
    serve = ["--port", str(port), "--partitions", "3", *QUICK]

    def client(*words, exit=0):
        return weir(*words, "--bootstrap", f"127.0.0.1:{port}", exit=exit)

    def job():
        return json.loads(client("status", "manual", "--json"))

    def retry(*narrowed):
        client("retry", "manual", *narrowed)
        servers.wait_for("done", lambda: job()["state"])

    break_pages(2)
    with servers.weir(folder, "service", *serve):
        client("send", *crawl, "--batch", "manual", "--wait", exit=1)
        first = job()
        assert first["state"] == "done" and first["retryable"] == first["failures"] > 50, first
    # The service has been killed, so the retry has only what is stored.
    with servers.weir(folder, "service", *serve):
        broken.clear()
        retry("--reason", "http_status")
        assert list(job()["reasons"]) == [reason for reason in first["reasons"] if reason != "http_status"], job()
        retry()
        last = job()
        assert (last["failures"], last["closedFailures"], last["results"]) == (0, first["failures"], len(clean)), last
        check("retry", rows(client("tail", "--id", "manual", "--no-follow", exit=1)), clean, first["failures"])


def main(folder):
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Site, directory=MANUAL))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    (folder / "pages.yaml").write_text(RECIPE)
    crawl = [f"http://127.0.0.1:{site.server_port}/index.html", "--recipe", folder / "pages.yaml"]
    clean = rows(weir("run", *crawl, "--delay", "0", "--ignore-robots"))
    assert len(clean) > 1100
    in_a_run(folder, crawl, clean)
    in_a_service(folder, crawl, clean)


if __name__ == "__main__":
    with servers.scratch() as scratch:
        main(scratch)
