"""Jobs and the HTTP API: answers behind a long history, and what a scrape adds to a page's time."""

import asyncio
import http.client
import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from typing import Any

from . import process, site, weir
from .options import BenchError, Options
from .results import Results, Run

TOKEN = "the-token-of-the-benchmark"
HOSTS = 250
CLIENTS = 500
CALLS = 50


@contextmanager
def web(service: weir.Service) -> Iterator[tuple[int, process.Child]]:
    port, log = site.free_port(), service.options.scratch / "web.log"
    line = ["env", f"WEIR_WEB_TOKEN={TOKEN}", *service.client("web", "--web-port", str(port))]
    with process.running(line, log) as child:
        process.wait_for("weir web", lambda: "API is at" in log.read_text(), child, log, 120)
        yield port, child


def call(port: int, path: str, body: object = None) -> Any:
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=300)
    method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
    connection.request(method, path, text, {"Authorization": f"Bearer {TOKEN}"})
    response = connection.getresponse()
    answer = json.load(response)
    connection.close()
    if response.status >= 300:
        raise BenchError(f"{path} gave {answer}")
    return answer


def millis(action: Callable[[], object], count: int, rest: float = 0) -> dict[str, float]:
    times = []
    for _ in range(count):
        time.sleep(rest)
        start = time.monotonic()
        action()
        times.append(1000 * (time.monotonic() - start))
    return {"Median ms": median(times), "Slowest ms": max(times)}


def jobs(options: Options, results: Results) -> None:
    """A small job before a large one, and another after it. All share one partition."""
    urls = options.scratch / "urls.txt"
    with site.serve(options, HOSTS) as served, weir.serve(options, "--delay", "0") as service:
        sizes = {"before": 200, "large": options.events, "after": 200}
        for name, size in sizes.items():
            lines = (f"{served.origins[n % HOSTS]}/small.html?n={n}\n" for n in range(size))
            urls.write_text("".join(lines))
            service.tell("send", urls, "--batch", name, "--wait")
        with web(service) as (port, _):
            for name, size in sizes.items():
                follow(service, port, name, size, results)
            figures = millis(lambda: service.tell("jobs"), options.rounds)
            results.add(Run("jobs", "weir jobs", "weir", figures))


def follow(service: weir.Service, port: int, name: str, size: int, results: Results) -> None:
    path = f"/v1/jobs/{name}"
    faults = [] if call(port, path)["results"] == size else ["the job lacks results"]
    after = ""

    def page() -> None:
        nonlocal after
        answer = call(port, f"{path}/results{after}")
        after = f"?after={answer['next']}" if answer["next"] else ""
        if len(answer["items"]) != 100:
            faults.append("a page lacks results")

    for case, figures in {
        "weir status": millis(lambda: service.tell("status", name), service.options.rounds),
        "its state by the API": millis(lambda: call(port, path), CALLS),
        "a page of its results": millis(page, CALLS),
    }.items():
        results.add(Run("jobs", f"{name}: {case}", "weir", figures, faults))


def scrape(options: Options, results: Results) -> None:
    with (
        site.serve(options, CLIENTS) as served,
        weir.serve(options, "--concurrency", str(CLIENTS)) as service,
        web(service) as (port, child),
    ):
        one = {"url": f"{served.origins[0]}/small.html"}
        first = millis(lambda: call(port, "/v1/scrape", one), 1)
        results.add(Run("scrape", "the first request", "weir", first))
        for _ in range(options.rounds):
            # The rest is longer than the host's delay.
            figures = millis(lambda: call(port, "/v1/scrape", one), CALLS, 0.3)
            results.add(Run("scrape", "one client", "weir", figures))
        for _ in range(options.rounds):
            times = asyncio.run(crowd(port, [f"{origin}/slow" for origin in served.origins]))
            figures = {"Median ms": median(times), "Slowest ms": max(times)}
            figures["Peak MB"] = process.memory_mb(child.pid, "VmHWM")
            results.add(Run("scrape", f"{CLIENTS} clients, pages of 1 s", "weir", figures))


async def crowd(port: int, urls: list[str]) -> list[float]:
    async def client(url: str) -> float:
        start, body = time.monotonic(), json.dumps({"url": url})
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        head = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: {len(body)}"
        writer.write(f"POST /v1/scrape HTTP/1.0\r\n{head}\r\n\r\n{body}".encode())
        answer = (await reader.read()).decode()
        writer.close()
        if site.SMALL_TITLE not in answer or url not in answer:
            raise BenchError(f"{url} gave {answer}")
        return 1000 * (time.monotonic() - start)

    return await asyncio.gather(*map(client, urls))
