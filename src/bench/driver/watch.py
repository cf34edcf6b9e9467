"""Watches: the rate of a large one, and the cost of schedules that only wait."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

from . import catalog, process, quiet, site, weir
from .options import BenchError, Options
from .results import Results, Run

HOSTS = 64
LONGEST_SAMPLE_SECONDS = 25


def first(options: Options, results: Results) -> None:
    """Every record is new. The memory stays in the cache, for the second round."""
    state, count = options.scratch / "first-state", options.records
    results.add(measure(options, "watch", state, count, "new", range(count)))
    shutil.rmtree(saved_state(options), ignore_errors=True)
    state.rename(saved_state(options))


def second(options: Options, results: Results) -> None:
    """The file now lacks one record in a thousand."""
    state, count = options.scratch / "second-state", options.records
    if not saved_state(options).exists():
        raise BenchError("rewatch needs the part watch first, with the same --records")
    shutil.copytree(saved_state(options), state)
    left = count - count // 1000
    results.add(measure(options, "rewatch", state, left, "gone", range(left, count)))


def saved_state(options: Options) -> Path:
    return options.cache / f"watch-{options.records}"


def measure(options: Options, part: str, state: Path, size: int, kind: str, keys: range) -> Run:
    # A memory belongs to a URL, so both rounds' files get the same name.
    link, event = options.scratch / "catalog.xml", options.scratch / "event.json"
    link.unlink(missing_ok=True)
    link.hardlink_to(catalog.artists(options, size))
    event.write_text(json.dumps({"id": "xml", "url": link.as_uri(), "extract": catalog.ARTISTS}))
    output = weir.fresh_output(options)
    words = ["--watch", "artists", "--key", "id", "--state", str(state), "-o", str(output)]
    line = weir.command(options, "run", event, *words, heap=weir.SMALL_HEAP)
    usage = process.measure([line], options.scratch / "run.log")
    figures = {
        "Records/s": size / usage.seconds,
        "Peak MB": usage.peak_mb,
        "Seconds": usage.seconds,
        "State MB": process.size(state / "watches.db") / 1e6,
    }
    found = sorted(int(c["key"]) if c["change"] == kind else -1 for c in weir.records(output))
    faults = [] if found == list(keys) else [f"expected {len(keys)} {kind} and no other change"]
    return Run(part, f"{options.records:,} records", "weir", figures, faults)


def schedules(options: Options, results: Results) -> None:
    options = replace(options, seconds=min(options.seconds, LONGEST_SAMPLE_SECONDS))
    count, events = options.schedules, options.scratch / "events.jsonl"
    with site.serve(options, HOSTS) as served, weir.serve(options, "--delay", "0") as service:
        none = quiet.cpu_share(service)
        results.add(Run("schedules", "no schedules", "weir", none))
        urls = (f"{served.origins[n % HOSTS]}/small.html?n={n}" for n in range(count))
        events.write_text("".join(json.dumps({"url": url}) + "\n" for url in urls))
        service.tell("send", events, "--watch", "idle", "--every", "24h")
        service.wait_for("the first rounds", lambda: service.metric("weir_results_total") >= count)
        service.wait_for("the lag to reach zero", lambda: service.metric("weir_backlog") == 0)
        figures = quiet.cpu_share(service)
        figures["More than none"] = figures["CPU, % of a core"] - none["CPU, % of a core"]
        faults = [] if service.metric("weir_results_total") == count else ["a round ran twice"]
        results.add(Run("schedules", "idle schedules", "weir", figures, faults))
