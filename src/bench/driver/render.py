"""Rendered pages: the rate beside Crawlee, and a service's memory and plain events meanwhile."""

import json
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from statistics import median

from . import backlog, process, programs, weir
from .options import BENCH, ROOT, BenchError, Options
from .results import Results, Run

MEMORY_PAGES = 2000
FIELDS = {"name": {"css": ".name"}, "price": {"css": ".price", "as": "number"}}
QUERY = {"render": True, "css": ".product", "all": True, "fields": FIELDS}
CASES = {"one site": 1, "many sites": 50}


def installed(options: Options, source: Path) -> Path:
    """A copy of an npm project, with its packages."""
    copy = options.cache / source.name
    shutil.copytree(source, copy, dirs_exist_ok=True)
    npm = programs.find("npm", "install Node.js")
    for words in (["install", "--no-audit", "--no-fund"], ["run", "build", "--if-present"]):
        if subprocess.call([npm, "--silent", *words], cwd=copy):
            raise BenchError(f"npm {words[0]} failed in {copy}")
    return copy


@contextmanager
def shop(options: Options, count: int, sites: int) -> Iterator[list[str]]:
    """The URLs of this many lists, in React and in Vue by turns."""
    log = options.scratch / "shop.log"
    server = ["node", installed(options, ROOT / "src/test/apps") / "server.js", sites]
    with process.running(server, log) as child:
        process.wait_for("the shop", lambda: log.read_text().endswith("\n"), child, log, 30)
        origins = log.read_text().split()
        apps = ("react", "vue")
        yield [f"{origins[n % sites]}/{apps[n % 2]}/list?shelf={n}" for n in range(count)]


def inputs(options: Options, urls: list[str]) -> tuple[Path, Path]:
    listed, recipe = options.scratch / "urls.txt", options.scratch / "recipe.json"
    listed.write_text("\n".join(urls) + "\n")
    recipe.write_text(json.dumps(QUERY))
    return listed, recipe


def faults(urls: list[str], output: Path) -> list[str]:
    def products(shelf: int) -> list[dict[str, object]]:
        names = (f"{shelf} {'chair' if n % 10 else 'lamp'} {n}" for n in range(20))
        return [{"name": name, "price": n + 0.5} for n, name in enumerate(names)]

    found = sorted(((r["url"], r["value"]) for r in weir.records(output)), key=lambda r: r[0])
    right = found == sorted((url, products(n)) for n, url in enumerate(urls))
    return [] if right else ["an answer is wrong, missing or repeated"]


def rate(options: Options, results: Results) -> None:
    browser = programs.find("chromium-headless-shell", "install it")
    for case, sites in CASES.items():
        with shop(options, options.rendered, sites) as urls:
            listed, recipe = inputs(options, urls)
            output = weir.fresh_output(options)
            words = ["--recipe", recipe, "--delay", "0", "--browser", browser, "-o", output]
            words += ["--browser-pages", str(options.tabs)]
            lines = {"weir": weir.command(options, "run", listed, *words)}
            if options.tools != ["weir"]:
                script = installed(options, BENCH / "peers/crawlee") / "render.js"
                lines["crawlee"] = ["node", script, listed, output, browser, options.tabs]
            for _, (tool, line) in product(range(options.rounds), lines.items()):
                weir.fresh_output(options)
                usage = process.measure([line], options.scratch / "run.log")
                figures = {"Pages/s": len(urls) / usage.seconds, "Seconds": usage.seconds}
                results.add(Run("render", case, tool, figures, faults(urls, output)))


def browser_mb(pid: int) -> float:
    """The proportional set size of all that a process has started, so shared pages count once."""
    total = 0.0
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        try:
            for child in map(int, task.read_text().split()):
                lines = Path(f"/proc/{child}/smaps_rollup").read_text().splitlines()
                total += sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024
                total += browser_mb(child)
        except OSError:
            pass  # A page's process has just ended.
    return total


def service(options: Options, results: Results) -> None:
    with shop(options, MEMORY_PAGES, 1) as urls:
        listed, recipe = inputs(options, urls)
        words = ["--delay", "0", "--browser-pages", str(options.tabs)]
        with weir.serve(options, *words, heap=weir.SMALL_HEAP) as served:
            pid = served.child.pid
            served.tell("send", listed, "--recipe", recipe)
            for end in range(400, MEMORY_PAGES + 1, 400):
                samples = []
                while served.metric("weir_render_seconds_count") < end:
                    samples.append((process.memory_mb(pid), browser_mb(pid)))
                    time.sleep(1)
                figures = {"Weir MB": median(own for own, _ in samples)}
                figures["Browser MB"] = median(browser for _, browser in samples)
                figures["Heap in use, MB"] = backlog.heap_after_gc(served)
                if end == 400:
                    plain = served.round_trips(urls[0], 15)
                    figures["Plain event, median ms"] = median(plain)
                    figures["Slowest ms"] = max(plain[1:])
                troubles = served.metric("weir_failures_total") + served.metric("weir_browser_restarts")
                wrong = ["a page failed, or the browser died"] if troubles else []
                results.add(Run("render-service", f"up to {end:,} pages", "weir", figures, wrong))
