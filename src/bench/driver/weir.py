"""Weir, started through its launcher as users start it."""

import json
import shutil
import subprocess
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import process, programs
from .options import BENCH, ROOT, BenchError, Options
from .site import free_port

SMALL_HEAP = "-Xmx256m"


def command(options: Options, *words: str | Path | int, heap: str = "") -> process.Command:
    return ["env", f"JAVA_OPTS={heap} {options.java_opts}", ROOT / "weir", *words]


def prepare(options: Options) -> None:
    """Has the launcher build the jar and its class-data archive, so that no timed run does."""
    page = options.scratch / "prepare.html"
    page.write_text("<title>Ready</title>")
    words = [str(word) for word in command(options, "try", page, "--xpath", "//title")]
    environment = process.environment()
    if environment.get("WEIR_CDS") != "off":
        environment["WEIR_CDS"] = "wait"
    done = subprocess.run(words, capture_output=True, text=True, env=environment)
    if done.returncode:
        raise BenchError(f"Weir does not start:\n{done.stderr}")


def fresh_output(options: Options) -> Path:
    """A path for --output, with nothing left of an earlier run."""
    output = options.scratch / "weir.jsonl"
    output.unlink(missing_ok=True)
    shutil.rmtree(f"{output}.weir", ignore_errors=True)
    return output


def records(*files: Path) -> Iterator[dict[str, Any]]:
    """The whole lines of JSON Lines files; a killed run may leave a part of one."""
    for file in files:
        with file.open("rb") as lines:
            yield from (json.loads(line) for line in lines if line.endswith(b"\n"))


DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def get(port: int, path: str) -> str:
    with DIRECT.open(f"http://127.0.0.1:{port}{path}", timeout=60) as response:
        return str(response.read().decode())


@dataclass(frozen=True)
class Service:
    options: Options
    child: process.Child
    log: Path
    data: Path
    bootstrap: str
    http_port: int

    def metric(self, prefix: str) -> float:
        """The sum of the series that start so."""
        lines = get(self.http_port, "/metrics").splitlines()
        values = [float(line.split()[-1]) for line in lines if line.startswith(prefix)]
        if not values:
            raise BenchError(f"the service has no metric {prefix}")
        return sum(values)

    def wait_for(self, what: str, done: Callable[[], bool], limit: float = 600) -> None:
        process.wait_for(what, done, self.child, self.log, limit)

    def client(self, *words: str | Path) -> process.Command:
        return command(self.options, *words, "--bootstrap", self.bootstrap)

    def tell(self, *words: str | Path) -> None:
        process.measure([self.client(*words)], self.options.scratch / "client.log")

    def round_trips(self, url: str, seconds: float) -> list[float]:
        """Milliseconds from event to committed result, one event at a time."""
        log, out = self.options.scratch / "probe.log", self.options.scratch / "probe.txt"
        java = [programs.jdk("java"), "-XX:TieredStopAtLevel=1", "-cp", f"{ROOT}/target/lib/*"]
        probe = [*java, str(BENCH / "RoundTrips.java"), self.bootstrap, url, str(seconds), str(out)]
        process.measure([probe], log)
        return [float(line) for line in out.read_text().split()]


@contextmanager
def serve(options: Options, *words: str, heap: str = "", query: bool = True) -> Iterator[Service]:
    """A ready service on an empty embedded broker. With `query`, //title is its default one."""
    data, log = options.scratch / "data", options.scratch / "serve.log"
    shutil.rmtree(data, ignore_errors=True)
    port, http_port = free_port(), free_port()
    places: process.Command = ["--port", port, "--http-port", http_port, "--data", data]
    usual = ["--allow-network", "127.0.0.0/8", *(["--xpath", "//title"] if query else [])]
    line = command(options, "serve", *places, *usual, *words, heap=heap)
    with process.running(line, log) as child:
        service = Service(options, child, log, data, f"127.0.0.1:{port}", http_port)
        service.wait_for("weir serve", lambda: "is ready" in log.read_text(), 120)
        yield service
