"""One large XML file through Weir, PHP's XMLReader and lxml's iterparse."""

import json
import os
from pathlib import Path

from . import catalog, process, programs, weir
from .options import BENCH, Options
from .results import Results, Run


def run(options: Options, results: Results) -> None:
    # Both Python peers parse with lxml.
    tools = list(dict.fromkeys(t if t in ("weir", "php") else "lxml" for t in options.tools))
    for megabytes in options.megabytes:
        count = catalog.items(megabytes)
        file = catalog.artists(options, count)
        for tool in tools * options.rounds:
            output = weir.fresh_output(options)
            line = command(options, tool, file, output)
            os.sync()
            usage = process.measure([line], options.scratch / "run.log")
            figures = {
                "Items/s": count / usage.seconds,
                "CPU µs/item": 1e6 * usage.cpu_seconds / count,
                "Peak MB": usage.peak_mb,
                "Seconds": usage.seconds,
            }
            faults = catalog.check(weir.records(output), count, catalog.artist)
            results.add(Run("xml", f"{megabytes} MB", tool, figures, faults))


def command(options: Options, tool: str, file: Path, output: Path) -> process.Command:
    if tool == "php":
        return [*programs.php(options), BENCH / "peers/xml_reader.php", file, output]
    if tool == "lxml":
        return [programs.python(options), BENCH / "peers/xml_iterparse.py", file, output]
    event = options.scratch / "event.json"
    event.write_text(json.dumps({"id": "xml", "url": file.as_uri(), "extract": catalog.ARTISTS}))
    return weir.command(options, "run", event, "--output", output, heap=weir.SMALL_HEAP)
