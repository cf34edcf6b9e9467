"""A service under steady mixed load and then at rest, sampled by the minute."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from typing import Any

from . import answers, catalog, disk, process, programs, site, weir
from .options import Options
from .results import Results, Run

FEED_ITEMS = 200
DRAIN_SECONDS = 180
Load = list[tuple[int, str, dict[str, Any], int]]


def load(real: list[str]) -> Load:
    """For each kind of event: how many a second, its path, its other keys, and its results."""
    links = {"css": "a", "each": True, "follow": "//title"}
    return [
        (100, "/small.html", {}, 1),
        (20, "/slow", {}, 1),
        (10, "/moved", {}, 1),
        (5, "/missing", {}, 0),
        (1, "/private/page", {}, 0),
        (1, "/small.html", {"extract": "//["}, 0),
        (2, "/small.html", {"extract": links}, site.LINKS),
        (1, "/feed.xml", {"extract": catalog.ARTISTS}, FEED_ITEMS),
        *((1, path, {"extract": {"fields": answers.FIELDS}}, 1) for path in real[:20]),
    ]


def run(options: Options, results: Results) -> None:
    with ExitStack() as stack:
        served = stack.enter_context(site.serve(options, 64))
        (served.www / "feed.xml").write_bytes(catalog.artists(options, FEED_ITEMS).read_bytes())
        mix = load(list(site.publish(served, options.pages)) if options.pages else [])
        service = stack.enter_context(weir.serve(options, "--delay", "0", heap=weir.SMALL_HEAP))
        prometheus = stack.enter_context(scraping(service)) if options.prometheus else None
        seconds = max(1, round(60 * options.minutes))
        for second in feed(service, served.origins, mix, seconds):
            if second % 60 == 0:
                results.add(Run("soak", f"minute {second // 60}", "weir", sample(service)))
        due = {
            "weir_results_total": seconds * sum(rate * gives for rate, _, _, gives in mix),
            "weir_failures_total": seconds * sum(rate for rate, _, _, gives in mix if not gives),
        }

        def drained() -> bool:
            answered = sum(service.metric(name) for name in due)
            return answered >= sum(due.values()) and service.metric("weir_backlog") == 0

        deadline = time.monotonic() + DRAIN_SECONDS
        service.wait_for("every answer", lambda: drained() or time.monotonic() > deadline)
        counted = {name: service.metric(name) for name in due}
        faults = [f"{n} is {counted[n]:.0f}, not {due[n]}" for n in due if counted[n] != due[n]]
        figures = sample(service)
        if prometheus:
            reply = json.loads(weir.get(prometheus, "/api/v1/query?query=up[1d]"))
            scrapes = [up for series in reply["data"]["result"] for _, up in series["values"]]
            figures["Scrapes"] = len(scrapes)
            if set(scrapes) != {"1"}:
                faults.append(f"{scrapes.count('1')} of {len(scrapes)} scrapes succeeded")
        results.add(Run("soak", "drained", "weir", figures, faults))
        for minute in rest(service, options.rest):
            results.add(Run("soak", f"rest {minute}", "weir", sample(service)))


def rest(service: weir.Service, minutes: int) -> Iterator[int]:
    """Leaves the service idle, and yields the minutes that have passed."""
    start = time.monotonic()
    for minute in range(1, minutes + 1):
        end = start + 60 * minute
        service.wait_for("a minute of rest", lambda end=end: time.monotonic() >= end)
        yield minute


def feed(service: weir.Service, origins: list[str], mix: Load, seconds: int) -> Iterator[int]:
    """Pipes the load into `weir send` once a second, and yields the seconds that have passed."""
    log, hosts = service.options.scratch / "send.log", cycle(origins)
    with process.running(service.client("send", "-"), log, subprocess.PIPE) as sender:
        assert sender.stdin
        start = time.monotonic()
        with suppress(BrokenPipeError), sender.stdin:
            for second in range(1, seconds + 1):
                for rate, path, keys, _ in mix:
                    for _ in range(rate):
                        event = {"url": f"{next(hosts)}{path}?t={second}", **keys}
                        sender.stdin.write(json.dumps(event).encode() + b"\n")
                sender.stdin.flush()
                time.sleep(max(0, start + second - time.monotonic()))
                yield second
        if sender.wait(120):
            raise process.failure("weir send failed", log)


def sample(service: weir.Service) -> dict[str, float]:
    return {
        "Resident MB": process.memory_mb(service.child.pid),
        "Open files": len(os.listdir(f"/proc/{service.child.pid}/fd")),
        **disk.megabytes(service.data),
        "Lag": service.metric("weir_backlog"),
        "Results": service.metric("weir_results_total"),
        "Failures": service.metric("weir_failures_total"),
    }


@contextmanager
def scraping(service: weir.Service) -> Iterator[int]:
    """A Prometheus that scrapes the service; gives its port."""
    program = programs.find("prometheus", "on Debian: apt-get install prometheus")
    scratch, port = service.options.scratch, site.free_port()
    targets = [{"targets": [f"127.0.0.1:{service.http_port}"]}]
    job = {"job_name": "weir", "scrape_interval": "5s", "static_configs": targets}
    (scratch / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    command = [
        program,
        f"--config.file={scratch}/prometheus.yml",
        f"--storage.tsdb.path={scratch}/prometheus",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    log = scratch / "prometheus.log"
    with process.running(command, log) as child:
        process.wait_for("Prometheus", lambda: "Server is ready" in log.read_text(), child, log, 60)
        yield port
