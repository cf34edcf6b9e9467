"""Watches: the rate of a large one, and the cost of schedules that only wait."""

import json
import shutil
from dataclasses import replace

from . import catalog, process, quiet, site, weir
from .options import Options
from .results import Results, Run

HOSTS = 64
LONGEST_SAMPLE_SECONDS = 25


def run(options: Options, results: Results) -> None:
    """Two runs on one --state. The second file lacks one record in a thousand."""
    count, lost = options.records, options.records // 1000
    state, link = options.scratch / "state", options.scratch / "catalog.xml"
    event = options.scratch / "event.json"
    event.write_text(json.dumps({"id": "xml", "url": link.as_uri(), "extract": catalog.ARTISTS}))
    shutil.rmtree(state, ignore_errors=True)
    rounds = [("first", count, "new", range(count))]
    rounds.append(("second", count - lost, "gone", range(count - lost, count)))
    for name, size, kind, keys in rounds:
        link.unlink(missing_ok=True)
        link.hardlink_to(catalog.artists(options, size))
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
        results.add(Run("watch", f"{name} round", "weir", figures, faults))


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
