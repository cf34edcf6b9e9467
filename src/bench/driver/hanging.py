"""The rate of healthy hosts, alone and beside hosts that never answer."""

import socket
from contextlib import ExitStack
from datetime import datetime

from . import process, site, weir
from .options import BenchError, Options
from .results import Results, Run

HEALTHY = 200
HANGING = 100
URLS_PER_HANGING_HOST = 50
CEILING = 2560  # Pages a second: 256 slots, and 100 ms a page.
GRACE = 5


def run(options: Options, results: Results) -> None:
    with site.serve(options, HEALTHY + HANGING) as served, ExitStack() as stack:
        silent = []
        for host in range(HANGING):
            # The kernel completes connections to a socket that nobody accepts from.
            server = stack.enter_context(socket.create_server((site.address(1000 + host), 0)))
            silent.append("http://{}:{}".format(*server.getsockname()))
        cases = {
            "healthy hosts alone": [],
            f"{HANGING} silent hosts": silent,
            f"{HANGING} hosts that answer only robots.txt": served.origins[HEALTHY:],
        }
        for _ in range(options.rounds):
            alone = 0.0
            for case, hanging in cases.items():
                rate, faults = healthy_rate(options, served.origins[:HEALTHY], hanging)
                alone = alone or rate
                figures = {"Healthy pages/s": rate, "% of the rate alone": 100 * rate / alone}
                results.add(Run("hanging", case, "weir", figures, faults))


def healthy_rate(
    options: Options, healthy: list[str], hanging: list[str]
) -> tuple[float, list[str]]:
    """Counts pages in a window that opens a little after the first timeouts."""
    opens = options.timeout + GRACE
    closes = opens + options.seconds
    urls, output = options.scratch / "urls.txt", weir.fresh_output(options)
    with urls.open("w") as out:
        for n in range(URLS_PER_HANGING_HOST):
            out.writelines(f"{origin}/never?n={n}\n" for origin in hanging)
        for n in range(int(CEILING * (closes + GRACE))):
            out.write(f"{healthy[n % len(healthy)]}/brief?n={n}\n")
    settings = f"--xpath //title --delay 0 --timeout {options.timeout}s".split()
    line = weir.command(options, "run", urls, "--output", output, *settings)
    # The first result stands for the start of fetching. If hanging hosts take every slot, it comes
    # only after their timeouts; the window then opens later than it needs to, never sooner.
    first_result: list[float] = []

    def over(seconds: float) -> bool:
        if not first_result and process.size(output):
            first_result.append(seconds)
        return bool(first_result) and seconds > first_result[0] + closes + GRACE / 2

    process.measure([line], options.scratch / "run.log", over, exits=(0, 1))
    times, wrong = [], 0
    for record in weir.records(output):
        times.append(datetime.fromisoformat(record["fetchedAt"]).timestamp())
        wrong += record["value"] != site.SMALL_TITLE
    if not times:
        raise BenchError("no healthy host was answered")
    began = min(times)
    pages = sum(opens <= at - began < closes for at in times)
    return pages / options.seconds, [f"{wrong} wrong titles"] if wrong else []
