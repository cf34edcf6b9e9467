"""The same pages through Weir and three peers."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import linear_regression

from . import answers, process, programs, site, weir
from .options import BENCH, Options
from .results import Results, Run, say

PER_HOST = 4
CALIBRATION_SECONDS = 10


@dataclass(frozen=True)
class Workload:
    name: str
    query: str
    origins: list[str]
    pages: dict[str, str]
    """File names by their paths on the site."""

    @property
    def concurrency(self) -> int:
        return len(self.origins) * PER_HOST


def run(options: Options, results: Results) -> None:
    peers = {tool: peer(options, tool) for tool in options.tools if tool != "weir"}
    known = answers.expected(options.pages)
    sizes = Sizes(options)
    with site.serve(options, 1000) as served:
        real = site.publish(served, options.pages) if options.pages else {}
        few = served.origins[:64]
        workloads = [
            Workload("title", "title", few, real),
            Workload("fields", "fields", few, real),
            Workload("small", "title", few, {"/small.html": answers.SMALL}),
            Workload("slow", "title", served.origins, {"/slow": answers.SMALL}),
            Workload("title+charset", "title", few, {f"/charset{p}": real[p] for p in real}),
            Workload("small+charset", "title", few, {"/charset/small.html": answers.SMALL}),
        ]
        chosen = [work for work in workloads if work.name in options.workloads]
        # Workloads and tools take turns, so that a slow spell of the machine hits them all.
        for _, work, tool in product(range(options.rounds), chosen, options.tools):
            trial = Trial(options, work, peers.get(tool))
            count = sizes.choose(trial, tool)
            figures, outputs = trial.run(count)
            sizes.learn(trial, tool, count, figures["Seconds"])
            done = Run("pages", work.name, tool, figures)
            answers.check(weir.records(*outputs), count, work.pages, known, done)
            results.add(done)


def peer(options: Options, tool: str) -> process.Command:
    if tool == "php":
        return [*programs.php(options), BENCH / "peers/pages_curl.php"]
    return [programs.python(options), BENCH / f"peers/pages_{tool}.py"]


@dataclass(frozen=True)
class Trial:
    options: Options
    work: Workload
    peer: process.Command | None
    """None for Weir."""

    def run(self, count: int) -> tuple[dict[str, float], list[Path]]:
        commands, outputs = self.for_peer(self.peer, count) if self.peer else self.for_weir(count)
        growth: list[tuple[float, int]] = []

        def watch(seconds: float) -> bool:
            growth.append((seconds, sum(process.size(output) for output in outputs)))
            return False

        os.sync()  # Or this run would pay for writing out the last one's files.
        usage = process.measure(commands, self.options.scratch / "run.log", watch, exits=(0, 1))
        figures = {"Pages/s": count / usage.seconds}
        total = sum(process.size(output) for output in outputs)
        if not total:
            raise process.failure("a run gave no results", self.options.scratch / "run.log")
        middle = [(at, count * size / total) for at, size in growth if 0.2 < size / total < 0.9]
        if middle and middle[0][1] < middle[-1][1]:
            times, pages = zip(*middle, strict=True)
            figures["Steady pages/s"] = linear_regression(times, pages).slope
        figures["CPU ms/page"] = 1000 * usage.cpu_seconds / count
        return figures | {"Peak MB": usage.peak_mb, "Seconds": usage.seconds}, outputs

    def for_weir(self, count: int) -> tuple[list[process.Command], list[Path]]:
        recipe, output = self.options.scratch / "recipe.json", weir.fresh_output(self.options)
        query = {"fields": answers.FIELDS} if self.work.query == "fields" else {"xpath": "//title"}
        recipe.write_text(json.dumps(query))
        caps = f"--concurrency {self.work.concurrency} --per-host {PER_HOST} --delay 0".split()
        words = ["run", *self.inputs(count, 1), "--recipe", recipe, "--output", output, *caps]
        return [weir.command(self.options, *map(str, words))], [output]

    def for_peer(
        self, program: process.Command, count: int
    ) -> tuple[list[process.Command], list[Path]]:
        inputs = self.inputs(count, min(len(os.sched_getaffinity(0)), len(self.work.origins)))
        outputs = [urls.with_suffix(".jsonl") for urls in inputs]
        commands: list[process.Command] = []
        for index, (urls, output) in enumerate(zip(inputs, outputs, strict=True)):
            output.unlink(missing_ok=True)
            share = len(self.work.origins[index :: len(inputs)]) * PER_HOST
            commands.append([*program, urls, output, self.work.query, share, PER_HOST])
        return commands, outputs

    def inputs(self, count: int, shards: int) -> list[Path]:
        """Distinct URLs that cycle through hosts and pages. Each host is in one file only."""
        files = [self.options.scratch / f"urls-{shard}.txt" for shard in range(shards)]
        origins, paths = self.work.origins, list(self.work.pages)
        with ExitStack() as stack:
            outs = [stack.enter_context(file.open("w")) for file in files]
            for n in range(count):
                host = n % len(origins)
                outs[host % shards].write(f"{origins[host]}{paths[n % len(paths)]}?n={n}\n")
        return files


class Sizes:
    """How many pages fill a run, for each tool and workload; kept from command to command."""

    def __init__(self, options: Options) -> None:
        self.seconds = options.seconds
        self.file = options.cache / "sizes.json"
        remembered = self.file.exists() and not options.recalibrate
        self.counts: dict[str, float] = json.loads(self.file.read_text()) if remembered else {}

    def choose(self, trial: Trial, tool: str) -> int:
        key = self.key(trial, tool)
        if key not in self.counts:
            say(f"calibrating {key}")
            self.counts[key] = self.calibrate(trial)
        wave = trial.work.concurrency
        return max(1, round(self.counts[key] / wave)) * wave

    def learn(self, trial: Trial, tool: str, count: int, seconds: float) -> None:
        self.counts[self.key(trial, tool)] = count * self.seconds / seconds
        self.file.write_text(json.dumps(self.counts, indent=1))

    def key(self, trial: Trial, tool: str) -> str:
        return f"{trial.work.name}, {tool}, {self.seconds} s"

    def calibrate(self, trial: Trial) -> float:
        """Grows the run, and extrapolates from the last step, which leaves start-up out."""
        count, earlier_count, earlier_seconds = trial.work.concurrency, 0, 0.0
        while True:
            seconds = trial.run(count)[0]["Seconds"]
            rate = (count - earlier_count) / max(seconds - earlier_seconds, seconds / 4)
            if seconds >= min(CALIBRATION_SECONDS, self.seconds / 2):
                return count + rate * (self.seconds - seconds)
            earlier_count, earlier_seconds = count, seconds
            count *= 8 if seconds < CALIBRATION_SECONDS / 4 else 3
