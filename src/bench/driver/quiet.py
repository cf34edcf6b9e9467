"""Weir with little to do: start-up time, latency, and the cost of waiting."""

import time
from statistics import median

from . import process, site, weir
from .options import Options
from .results import Results, Run

WAITING_PAGES = 5


def start(options: Options, results: Results) -> None:
    with site.serve(options, 1) as served:
        for name in ["run", "try"] * options.rounds:
            log, url = options.scratch / "start.log", f"{served.origins[0]}/small.html"
            usage = process.measure([weir.command(options, name, url, "--xpath", "//title")], log)
            faults = [] if site.SMALL_TITLE in log.read_text() else ["the title was not printed"]
            figures = {"Seconds": usage.seconds, "CPU seconds": usage.cpu_seconds}
            figures["Peak MB"] = usage.peak_mb
            results.add(Run("start", f"weir {name}", "weir", figures, faults))


def latency(options: Options, results: Results) -> None:
    with site.serve(options, 1) as served:
        for _ in range(options.rounds):
            with weir.serve(options) as service:
                times = service.round_trips(f"{served.origins[0]}/small.html", options.seconds)
            later = sorted(times[1:])
            figures = {
                "Median ms": median(later),
                "p99 ms": later[int(0.99 * len(later))],
                "First event ms": times[0],
                "Events": len(times),
            }
            results.add(Run("latency", "idle service", "weir", figures))


def idle(options: Options, results: Results) -> None:
    with site.serve(options, WAITING_PAGES) as served:
        with weir.serve(options, "--timeout", "3600s") as service:
            results.add(Run("idle", "no events", "weir", cpu_share(service)))
            service.tell("send", *(f"{origin}/never" for origin in served.origins))
            service.wait_for("the requests", lambda: in_flight(service) == WAITING_PAGES, 60)
            figures = cpu_share(service)
            faults = [] if in_flight(service) == WAITING_PAGES else ["a page stopped waiting"]
        results.add(Run("idle", f"{WAITING_PAGES} pages waiting", "weir", figures, faults))


def in_flight(service: weir.Service) -> float:
    return service.metric("weir_in_flight")


def cpu_share(service: weir.Service) -> dict[str, float]:
    seconds, pid = service.options.seconds, service.child.pid
    time.sleep(seconds / 4)  # The compiler is still at work on what came before.
    before = process.cpu_seconds(pid)
    time.sleep(seconds)
    share = 100 * (process.cpu_seconds(pid) - before) / seconds
    return {"CPU, % of a core": share, "Resident MB": process.memory_mb(pid)}
