"""The command line."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent.parent
PARTS = ["pages", "start", "latency", "idle", "xml", "join", "watch", "rewatch", "schedules"]
PARTS += ["rows", "jobs", "scrape", "render", "render-service", "hanging", "backlog"]
PARTS += ["features", "soak", "table"]
WORKLOADS = ["turns", "late", "h2", "web", "web-short", "fields", "title", "small", "slow"]
OURS = ["service", "weir"]
TOOLS = [*OURS, "php", "aiohttp", "scrapy"]


class BenchError(Exception):
    """Ends the command with a plain message."""


@dataclass(frozen=True)
class Options:
    parts: list[str]
    pages: Path | None
    workloads: list[str]
    tools: list[str]
    seconds: float
    rounds: int
    java_opts: str
    cache: Path
    results: Path
    megabytes: list[int]
    kill: bool
    records: int
    schedules: int
    rendered: int
    tabs: int
    timeout: int
    events: int
    hosts: list[int]
    minutes: float
    rest: int
    prometheus: bool

    @property
    def scratch(self) -> Path:
        """Inputs, outputs and logs of the latest command; the next one clears it."""
        return self.cache / "scratch"


def parse() -> Options:
    parser = argparse.ArgumentParser(
        prog="src/bench/run",
        description="Measures Weir and its peers against nginx on loopback addresses.",
        epilog="docs/benchmarks.md gives the method.",
    )
    add = parser.add_argument

    def names(text: str) -> list[str]:
        return text.split(",")

    def positive(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError("must be 1 or more")
        return int(text)

    def numbers(text: str) -> list[int]:
        return [positive(part) for part in text.split(",")]

    def path(text: str) -> Path:
        return Path(text).resolve()

    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)} (default: pages)")
    add("--pages", type=path, metavar="DIR", help="real pages in UTF-8, as *.html or *.html.gz")
    add("--workloads", type=names, default=WORKLOADS, help=f"some of {','.join(WORKLOADS)}")
    add("--tools", type=names, default=TOOLS, help=f"some of {','.join(TOOLS)}")
    add("--seconds", type=positive, default=60, help="length of a timed sample (default: 60)")
    add("--rounds", type=positive, default=3, help="runs behind each median (default: 3)")
    add("--java-opts", default=os.environ.get("JAVA_OPTS", ""), help="default: $JAVA_OPTS")
    add("--cache", type=path, default=ROOT / "target/bench", help="default: target/bench")
    add("--results", type=path, help="JSON Lines to append to (default: CACHE/results.jsonl)")
    add("--megabytes", type=numbers, default=[70, 700], help="xml, join (default: 70,700)")
    add("--kill", action="store_true", help="join: also run through kill -9 and --resume")
    add("--records", type=positive, default=1_000_000, help="watch, rewatch (default: 1000000)")
    add("--schedules", type=positive, default=100_000, help="schedules (default: 100000)")
    add("--rendered", type=positive, default=400, help="render: pages in a run (default: 400)")
    add("--tabs", type=positive, default=8, help="render: pages open at once (default: 8)")
    add("--timeout", type=positive, default=30, help="hanging: Weir's, in seconds (default: 30)")
    add("--events", type=positive, default=1_000_000, help="backlog, jobs (default: 1000000)")
    add("--hosts", type=numbers, default=[1, 50_000], help="backlog (default: 1,50000)")
    add("--minutes", type=float, default=10, help="soak (default: 10)")
    add("--rest", type=int, default=0, help="soak: idle minutes after the load (default: 0)")
    add("--prometheus", action="store_true", help="soak: have Prometheus scrape the service")
    args = parser.parse_intermixed_args()
    args.parts = args.parts or ["pages"]
    args.results = args.results or args.cache / "results.jsonl"
    for given, known in ((args.parts, PARTS), (args.workloads, WORKLOADS), (args.tools, TOOLS)):
        for name in given:
            if name not in known:
                parser.error(f"{name!r} is not one of {', '.join(known)}")
    if args.rest < 0:
        parser.error("--rest must be 0 or more")
    real = set(args.workloads) - {"small", "slow"}
    if "pages" in args.parts and real and not args.pages:
        parser.error("all workloads but small and slow need --pages DIR")
    if "features" in args.parts and not args.pages:
        parser.error("features needs --pages DIR")
    return Options(**vars(args))
