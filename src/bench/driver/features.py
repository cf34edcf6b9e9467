"""Each kind of query, on one event and on many, through run, a service and the HTTP API."""

import json
import shutil
import time
import urllib.request
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path
from typing import Any

from . import api, catalog, process, site, weir
from .options import Options
from .results import Results, Run

HOSTS = 64
ROWS = 100
CRAWLED = 1000
ITEMS = 20_000


@dataclass(frozen=True)
class Feature:
    name: str
    query: dict[str, Any]
    paths: list[str]
    events: int
    """In the large case."""
    results: int = 1
    """For each event."""


def run(options: Options, results: Results) -> None:
    names = (f"job-{n}" for n in count())
    with site.serve(options, HOSTS) as served:
        features = publish(options, served)
        cases = list(product(range(options.rounds), features, (False, True)))
        for _, feature, large in cases:
            trial = Trial(options, served, feature, feature.events if large else 1)
            results.add(trial.run())
        for _ in range(options.rounds):
            stored(options, served, features, results)
        with weir.serve(options, "--delay", "0") as service, api.web(service) as (port, _):
            for _, feature, large in cases:
                trial = Trial(options, served, feature, feature.events if large else 1)
                if not large:
                    trial.post(port, next(names))  # A service has usually done such work before.
                results.add(trial.send(service, next(names)))
                results.add(trial.post(port, next(names)))


def publish(options: Options, served: site.Site) -> list[Feature]:
    assert options.pages
    real = list(site.publish(served, options.pages))
    rows = [catalog.artist(n) for n in range(ROWS)]
    head = "".join(f"<th>{name}" for name in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row.values()) for row in rows)
    (served.www / "table.html").write_text(f"<table><tr>{head}{body}</table>")
    (served.www / "rows.json").write_text(json.dumps({"data": rows}))
    shutil.copy(catalog.artists(options, ITEMS), served.www / "artists.xml")
    (served.www / "crawl").mkdir(exist_ok=True)
    for n in range(CRAWLED):
        links = "".join(f'<a href="{(7 * n + i) % CRAWLED}.html">On</a>' for i in range(20))
        (served.www / f"crawl/{n}.html").write_text(f"<title>Page {n}</title>{links}")

    link = {"css": "a[href]", "attr": "href", "as": "link", "all": True}
    fields = {name: {"jsonpath": f"$.{name}"} for name in rows[0]}
    items = {"jsonpath": "$.data[*]", "each": True, "fields": fields}
    crawl = {"xpath": "//title", "each": True, "next": {"css": "a", "all": True}}
    return [
        Feature("CSS and links", {"fields": {"title": {"css": "h1"}, "links": link}}, real, 5000),
        Feature("main as Markdown", {"main": True, "as": "markdown"}, real, 2000),
        Feature("table", {"table": "table", "each": True}, ["/table.html"], 2000, ROWS),
        Feature("JSON", items, ["/rows.json"], 2000, ROWS),
        Feature("XML", catalog.ARTISTS, ["/artists.xml"], 10, ITEMS),
        Feature("crawl", crawl, ["/crawl/0.html"], 10, CRAWLED),
    ]


def stored(options: Options, served: site.Site, features: list[Feature], results: Results) -> None:
    """The cache and the outputs other than JSON Lines, which only run and tail have."""
    named = {feature.name: feature for feature in features}
    pages, rows = named["CSS and links"], named["JSON"]
    cache = options.scratch / "cache"
    shutil.rmtree(cache, ignore_errors=True)
    trial = Trial(options, served, pages, pages.events)
    results.add(trial.run(", into the cache", "--cache", cache))
    results.add(trial.run(", from the cache", "--cache", cache, "--offline"))
    for suffix in ("csv", "db", "parquet"):
        trial = Trial(options, served, rows, rows.events)
        results.add(trial.run(f", into .{suffix}", suffix=suffix))


@dataclass(frozen=True)
class Trial:
    options: Options
    served: site.Site
    feature: Feature
    events: int

    @property
    def results(self) -> int:
        return self.events * self.feature.results

    def input(self) -> Path:
        file, paths = self.options.scratch / "events.jsonl", self.feature.paths
        with file.open("w") as out:
            for n in range(self.events):
                url = f"{self.served.origins[n % HOSTS]}{paths[n % len(paths)]}"
                url += f"?n={n}" if self.feature.name != "crawl" else ""
                out.write(json.dumps({"url": url, "extract": self.feature.query}) + "\n")
        return file

    def run(self, variant: str = "", *more: str | Path, suffix: str = "jsonl") -> Run:
        folder, log = self.options.scratch / "output", self.options.scratch / "run.log"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        words = ["run", self.input(), "--delay", "0", "--output", folder / f"out.{suffix}", *more]
        # Some real pages lack a field, which gives exit code 1.
        usage = process.measure([weir.command(self.options, *words)], log, exits=(0, 1))
        whole = f"{self.results:,} result" in log.read_text()
        return self.outcome("weir", usage.seconds, whole, variant)

    def send(self, service: weir.Service, job: str) -> Run:
        file, before = self.input(), service.metric("weir_results_total")
        start = time.monotonic()
        service.tell("send", file, "--batch", job, "--wait")
        seconds = time.monotonic() - start
        answered = service.metric("weir_results_total") - before
        return self.outcome("service", seconds, answered == self.results)

    def post(self, port: int, job: str) -> Run:
        """From the request that starts the job to the end of its download."""
        events = list(weir.records(self.input()))
        download = urllib.request.Request(
            f"http://127.0.0.1:{port}/v1/jobs/{job}/results?format=jsonl",
            headers={"Authorization": f"Bearer {api.TOKEN}"},
        )
        start = time.monotonic()
        api.call(port, "/v1/jobs", {"id": job, "events": events})
        while api.call(port, f"/v1/jobs/{job}")["state"] != "done":
            time.sleep(min(0.5, (time.monotonic() - start) / 10))
        with weir.DIRECT.open(download, timeout=300) as lines:
            answered = sum(1 for _ in lines)
        return self.outcome("api", time.monotonic() - start, answered == self.results)

    def outcome(self, tool: str, seconds: float, whole: bool, variant: str = "") -> Run:
        case = f"{self.feature.name}, {self.events:,} × {self.feature.results:,}{variant}"
        figures = {"Seconds": seconds, "Results/s": self.results / seconds}
        return Run("features", case, tool, figures, [] if whole else ["results are missing"])
