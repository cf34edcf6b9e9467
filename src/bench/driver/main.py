"""Runs the chosen parts, then prints their tables."""

import fcntl
import resource
import shutil
import signal
import sys
from collections.abc import Callable

from . import (
    api,
    backlog,
    features,
    hanging,
    join,
    pages,
    quiet,
    render,
    rows,
    soak,
    table,
    watch,
    weir,
    xml_stream,
)
from .options import PARTS, BenchError, Options, parse
from .results import Results

RUNNERS: dict[str, Callable[[Options, Results], None]] = {
    "pages": pages.run,
    "features": features.run,
    "rows": rows.run,
    "jobs": api.jobs,
    "scrape": api.scrape,
    "start": quiet.start,
    "latency": quiet.latency,
    "idle": quiet.idle,
    "xml": xml_stream.run,
    "join": join.run,
    "watch": watch.first,
    "rewatch": watch.second,
    "schedules": watch.schedules,
    "render": render.rate,
    "render-service": render.service,
    "hanging": hanging.run,
    "backlog": backlog.run,
    "soak": soak.run,
}


def main() -> int:
    options = parse()
    results = Results(options)
    # Leaving by an exception stops the child processes.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    try:
        if parts := [part for part in options.parts if part in RUNNERS]:
            measure(parts, options, results)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"bench: stopped; finished runs are in {options.results}", file=sys.stderr)
        return 130
    shown = PARTS if "table" in options.parts else options.parts
    print(table.render(results.read(), shown, options.rounds))
    return 1 if results.faulty else 0


def measure(parts: list[str], options: Options, results: Results) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    options.cache.mkdir(parents=True, exist_ok=True)
    with (options.cache / "lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BenchError(f"another benchmark is using {options.cache}") from None
        shutil.rmtree(options.scratch, ignore_errors=True)
        options.scratch.mkdir()
        weir.prepare(options)
        for part in parts:
            RUNNERS[part](options, results)
