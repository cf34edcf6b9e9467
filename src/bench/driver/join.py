"""Four XML files joined into one record for each artist."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import catalog, process, weir
from .options import Options
from .results import Results, Run

# Artist n has n % period rows in each file: none, one or several, and three in all on average.
PERIODS = {"albums": 4, "tours": 3, "awards": 2}
ARTISTS_PER_UNMATCHED_ROW = 100


def run(options: Options, results: Results) -> None:
    log = options.scratch / "run.log"
    for megabytes in options.megabytes:
        count = catalog.items(megabytes) // 4
        event = write_event(options, count)
        for _ in range(options.rounds):
            output = weir.fresh_output(options)
            line = weir.command(options, "run", event, "--output", output, heap=weir.SMALL_HEAP)
            os.sync()
            usage = process.measure([line], log)
            figures = {
                "Joined records/s": count / usage.seconds,
                "Input rows/s": 4 * count / usage.seconds,
                "Peak MB": usage.peak_mb,
                "Seconds": usage.seconds,
            }
            results.add(Run("join", f"{megabytes} MB", "weir", figures, check(output, log, count)))
        if options.kill:
            legs = interrupted(options, line, usage.seconds, process.size(output))
            figures = {
                "Peak MB": max(leg.peak_mb for leg in legs),
                "Seconds": sum(leg.seconds for leg in legs),
                "Kills": sum(leg.killed for leg in legs),
            }
            faults = check(output, log, count)
            results.add(Run("join", f"{megabytes} MB, kill -9", "weir", figures, faults))


def interrupted(
    options: Options, line: process.Command, seconds: float, size: int
) -> list[process.Usage]:
    """Kills the run at 40% of its usual time, and again once a third of its output is written."""
    output, log = weir.fresh_output(options), options.scratch / "run.log"
    resume = [*line, "--resume"]
    legs = [process.measure([line], log, lambda elapsed: elapsed > 0.4 * seconds)]
    if legs[-1].killed:
        legs.append(process.measure([resume], log, lambda _: process.size(output) > size / 3))
    if legs[-1].killed:
        legs.append(process.measure([resume], log))
    return legs


def write_event(options: Options, count: int) -> Path:
    query = {"xpath": "//row", "each": True, "fields": {"artist": "@artist", "title": "title"}}
    joins = {}
    for name in PERIODS:
        file = catalog.write(options, f"{name}-{count}", "row", "artist", rows(name, count))
        joins[name] = {"url": file.as_uri(), "extract": query, "joinKey": "artist"}
    main = {"url": catalog.artists(options, count).as_uri(), "extract": catalog.ARTISTS}
    event = options.scratch / "event.json"
    event.write_text(json.dumps({"id": "join", **main, "joinKey": "id", "join": joins}))
    return event


def rows(name: str, count: int) -> Iterator[dict[str, str]]:
    """Keys are scattered, and the rows of one artist lie far apart."""
    prime = 1_000_000_007
    for turn in range(PERIODS[name] - 1):
        for n in (place * prime % count for place in range(count)):
            if turn < n % PERIODS[name]:
                yield row(name, n, turn)
    yield from (row(name, count + n, 0) for n in range(count // ARTISTS_PER_UNMATCHED_ROW))


def row(name: str, n: int, turn: int) -> dict[str, str]:
    return {"artist": str(n), "title": f"Number {turn} of the {name} of artist {n}"}


def joined(n: int) -> dict[str, Any]:
    lists = {name: [row(name, n, turn) for turn in range(n % p)] for name, p in PERIODS.items()}
    return {**catalog.artist(n), **lists}


def check(output: Path, log: Path, count: int) -> list[str]:
    faults = catalog.check(weir.records(output), count, joined)
    for name in PERIODS:
        line = f" {count // ARTISTS_PER_UNMATCHED_ROW:,} rows of {name} matched no item"
        if line not in log.read_text():
            faults.append(f"the summary does not say:{line}")
    return faults
