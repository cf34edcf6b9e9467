"""What a recipe's own topic costs a service, on the workload web."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import product
from pathlib import Path

from . import answers, process, site, weir
from .options import BenchError, Options
from .pages import PER_HOST
from .results import Results, Run

BATCH = 20_000
HOSTS = 250
OUTPUTS = {
    "none": {},
    "json": {"output": {"topic": "rows.json", "key": "url"}},
    "avro": {"output": {"topic": "rows.avro", "key": "url", "format": "avro"}},
}


class Registry(BaseHTTPRequestHandler):
    """Has no schema, and gives any the id 1. Weir asks a registry only when a recipe loads."""

    def do_GET(self) -> None:
        self.answer(b"[]")

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.answer(b'{"id": 1}')

    def answer(self, body: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def registry() -> Iterator[str]:
    with HTTPServer(("127.0.0.1", 0), Registry) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def run(options: Options, results: Results) -> None:
    if not options.pages:
        raise BenchError("rows needs --pages DIR")
    recipes, urls = options.scratch / "recipes", options.scratch / "urls.txt"
    recipes.mkdir()
    for name, output in OUTPUTS.items():
        (recipes / f"{name}.json").write_text(json.dumps({"fields": answers.FIELDS} | output))
    with site.serve(options, HOSTS, 1000, tls=True) as web, registry() as schemas:
        paths = list(site.publish(web, options.pages))
        lines = (f"{web.origins[n % HOSTS]}{paths[n % len(paths)]}?n={n}\n" for n in range(BATCH))
        urls.write_text("".join(lines))
        words = f"--concurrency {HOSTS * PER_HOST} --per-host {PER_HOST} --delay 0".split()
        words += ["--recipes", str(recipes), "--schema-registry", schemas]
        with weir.serve(options, *words, "--cacert", str(web.certificate)) as service:
            # The recipes take turns in one service, and the first turn of each warms it up.
            for turn, name in product(range(options.rounds + 1), OUTPUTS):
                done = batch(service, urls, name)
                if turn:
                    results.add(done)


def batch(service: weir.Service, urls: Path, recipe: str) -> Run:
    def answered() -> float:
        return service.metric("weir_results_total") + service.metric("weir_failures_total")

    goal, cpu, start = answered() + BATCH, process.cpu_seconds(service.child.pid), time.monotonic()
    service.tell("send", urls, "--recipe-name", recipe)
    service.wait_for("the answers", lambda: answered() >= goal)
    figures = {
        "Pages/s": BATCH / (time.monotonic() - start),
        "CPU ms/page": 1000 * (process.cpu_seconds(service.child.pid) - cpu) / BATCH,
    }
    faults = ["some pages failed"] if service.metric("weir_failures_total") else []
    return Run("rows", f"output: {recipe}", "weir", figures, faults)
