"""The same pages through Weir and three peers."""

import json
import os
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import linear_regression

from . import answers, process, programs, site, weir
from .options import BENCH, OURS, ROOT, Options
from .results import Results, Run

PER_HOST = 4
DEFAULT_CONCURRENCY = 256


@dataclass(frozen=True)
class Workload:
    name: str
    query: str
    count: int
    origins: list[str]
    pages: dict[str, str]
    """File names by their paths on the site."""
    certificate: Path | None = None
    slots: int | None = None
    """Set if there are fewer than the hosts would allow."""

    @property
    def concurrency(self) -> int:
        return self.slots or len(self.origins) * PER_HOST


def run(options: Options, results: Results) -> None:
    peers = {tool: peer(options, tool) for tool in options.tools if tool not in OURS}
    known = answers.expected(options.pages)
    with (
        site.serve(options, 1000) as plain,
        site.serve(options, 250, 1000, tls=True) as web,
        site.serve(options, 250, 1250, tls=True, http2=True) as h2,
    ):
        real = site.publish(plain, options.pages) if options.pages else {}
        if options.pages:
            site.publish(web, options.pages)
            site.publish(h2, options.pages)
        late = {f"/late{path}": name for path, name in real.items()}
        usual = DEFAULT_CONCURRENCY
        few = plain.origins[:64]
        workloads = [
            Workload("turns", "fields", 40_000, web.origins, real, web.certificate, usual),
            Workload("late", "fields", 40_000, web.origins, late, web.certificate, usual),
            Workload("h2", "fields", 40_000, h2.origins, real, h2.certificate, usual),
            Workload("web", "fields", 40_000, web.origins, real, web.certificate),
            Workload("web-short", "fields", 2_000, web.origins, real, web.certificate),
            Workload("fields", "fields", 40_000, few, real),
            Workload("title", "title", 40_000, few, real),
            Workload("small", "title", 400_000, few, {"/small.html": answers.SMALL}),
            Workload("slow", "title", 160_000, plain.origins, {"/slow": answers.SMALL}),
        ]
        chosen = [work for work in workloads if work.name in options.workloads]
        # Workloads and tools take turns, so that a slow spell of the machine hits them all.
        for _, work, tool in product(range(options.rounds), chosen, options.tools):
            trial = Trial(options, work, peers.get(tool))
            figures, outputs = trial.serve() if tool == "service" else trial.run()
            done = Run("pages", work.name, tool, figures)
            answers.check(weir.records(*outputs), work.count, work.pages, known, done)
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

    def run(self) -> tuple[dict[str, float], list[Path]]:
        count = self.work.count
        commands, outputs = self.for_peer(self.peer) if self.peer else self.for_weir()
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

    def serve(self) -> tuple[dict[str, float], list[Path]]:
        """Times a service that has done the same work once before."""
        scratch, count = self.options.scratch, self.work.count
        output, seconds = weir.fresh_output(self.options), scratch / "seconds.txt"
        java = [programs.jdk("java"), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        java += ["-cp", f"{ROOT}/target/lib/*", str(BENCH / "Batch.java")]
        with weir.serve(self.options, *self.settings(), query=False) as service:
            probe = [*java, service.bootstrap, *self.inputs(1), output, seconds]
            process.measure([probe], scratch / "probe.log")
            os.sync()
            cpu = process.cpu_seconds(service.child.pid)
            process.measure([probe], scratch / "probe.log")
            cpu = process.cpu_seconds(service.child.pid) - cpu
            peak = process.memory_mb(service.child.pid, "VmHWM")
        taken = float(seconds.read_text())
        figures = {"Pages/s": count / taken, "CPU ms/page": 1000 * cpu / count}
        return figures | {"Peak MB": peak, "Seconds": taken}, [output]

    def for_weir(self) -> tuple[list[process.Command], list[Path]]:
        output = weir.fresh_output(self.options)
        words = ["run", *self.inputs(1), "--output", output, *self.settings()]
        return [weir.command(self.options, *map(str, words))], [output]

    def settings(self) -> list[str]:
        recipe = self.options.scratch / "recipe.json"
        query = {"fields": answers.FIELDS} if self.work.query == "fields" else {"xpath": "//title"}
        recipe.write_text(json.dumps(query))
        words = f"--concurrency {self.work.concurrency} --per-host {PER_HOST} --delay 0".split()
        words += ["--cacert", str(self.work.certificate)] if self.work.certificate else []
        return ["--recipe", str(recipe), *words]

    def for_peer(self, program: process.Command) -> tuple[list[process.Command], list[Path]]:
        inputs = self.inputs(min(len(os.sched_getaffinity(0)), len(self.work.origins)))
        outputs = [urls.with_suffix(".jsonl") for urls in inputs]
        trust = ["env", f"SSL_CERT_FILE={self.work.certificate}"] if self.work.certificate else []
        commands: list[process.Command] = []
        for index, (urls, output) in enumerate(zip(inputs, outputs, strict=True)):
            output.unlink(missing_ok=True)
            share = self.work.concurrency // len(inputs)
            commands.append([*trust, *program, urls, output, self.work.query, share, PER_HOST])
        return commands, outputs

    def inputs(self, shards: int) -> list[Path]:
        """Distinct URLs that cycle through hosts and pages. Each host is in one file only."""
        files = [self.options.scratch / f"urls-{shard}.txt" for shard in range(shards)]
        origins, paths = self.work.origins, list(self.work.pages)
        with ExitStack() as stack:
            outs = [stack.enter_context(file.open("w")) for file in files]
            for n in range(self.work.count):
                host = n % len(origins)
                outs[host % shards].write(f"{origins[host]}{paths[n % len(paths)]}?n={n}\n")
        return files
