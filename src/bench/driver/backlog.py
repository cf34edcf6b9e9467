"""A service with a small heap, and very many events that wait for slow hosts."""

import json
import time
from contextlib import ExitStack
from statistics import median

from . import process, programs, site, weir
from .options import Options
from .results import Results, Run

HOSTS_PER_NGINX = 10_000  # Each takes one open file.


def run(options: Options, results: Results) -> None:
    for hosts in options.hosts:
        with ExitStack() as stack:
            other = stack.enter_context(site.serve(options, 1)).origins[0]
            slow: list[str] = []
            while len(slow) < hosts:
                more = min(HOSTS_PER_NGINX, hosts - len(slow))
                slow += stack.enter_context(site.serve(options, more, 1 + len(slow))).origins
            service = stack.enter_context(weir.serve(options, heap=weir.SMALL_HEAP))
            figures, faults = measure(service, slow, other)
            case = f"{options.events:,} events on {hosts:,} host{'s' * (hosts > 1)}"
            results.add(Run("backlog", case, "weir", figures, faults))


def measure(
    service: weir.Service, slow: list[str], other: str
) -> tuple[dict[str, float], list[str]]:
    options, pid = service.options, service.child.pid
    events = options.scratch / "events.jsonl"
    with events.open("w") as out:
        for n in range(options.events):
            event = {"id": "backlog", "url": f"{slow[n % len(slow)]}/slow?n={n}"}
            out.write(json.dumps(event) + "\n")

    def answered() -> float:
        return service.metric("weir_results_total") + service.metric("weir_failures_total")

    figures = {"Heap MB, empty": heap_after_gc(service)}
    start = time.monotonic()
    service.tell("send", events)
    # The gauge trails the counters a little, so the two never add up exactly.
    service.wait_for(
        "the events to be stored",
        lambda: service.metric("weir_queued") + answered() >= 0.99 * options.events,
    )
    figures["Seconds to store"] = time.monotonic() - start
    figures["Heap MB"] = heap_after_gc(service)
    figures["Resident MB"] = process.memory_mb(pid)
    times: list[float] = []
    if len(slow) == 1:  # Many busy hosts fill every slot, so another would wait a whole round.
        times = service.round_trips(f"{other}/small.html", options.seconds / 6)
        figures |= {"Other host, first ms": times[0], "Other host, median ms": median(times[1:])}
    figures["Lag at cancel"] = service.metric("weir_backlog")
    start = time.monotonic()
    service.tell("cancel", "backlog")
    service.wait_for("the lag to reach zero", lambda: service.metric("weir_backlog") == 0)
    figures["Seconds to cancel"] = time.monotonic() - start
    figures["Peak MB"] = process.memory_mb(pid, "VmHWM")
    cancelled = service.metric('weir_failures_total{reason="cancelled"')
    surplus = service.metric("weir_results_total") + cancelled - options.events - len(times)
    return figures, [f"results and cancellations are off by {surplus:+.0f}"] if surplus else []


def heap_after_gc(service: weir.Service) -> float:
    collect: process.Command = [programs.jdk("jcmd"), service.child.pid, "GC.run"]
    process.measure([collect], service.options.scratch / "jcmd.log")
    return service.metric('weir_jvm_memory_used_bytes{area="heap"') / 2**20
