"""Writes a million rows to Parquet in a 256 MB heap, through kill -9, and reads them with DuckDB."""

import datetime
import http.server
import json
import os
import pathlib
import subprocess
import tempfile
import threading
import time

import duckdb

PAGES, ITEMS = 1000, 1000
RECIPE = """
css: li
each: true
fields:
  n: {xpath: "@id", as: integer}
  price: {css: b, as: number}
  listed: {css: time, as: timestamp}
  tags: {css: i, all: true}
  seller:
    css: p
    fields:
      name: "@title"
      since: {css: u, as: day}
"""
TYPES = {
    "resultId": "VARCHAR",
    "id": "VARCHAR",
    "url": "VARCHAR",
    "fetchedAt": "TIMESTAMP WITH TIME ZONE",
    "page": "BIGINT",
    "n": "BIGINT",
    "price": "DECIMAL(38,18)",
    "listed": "TIMESTAMP WITH TIME ZONE",
    "tags": "VARCHAR[]",
    "seller": 'STRUCT("name" VARCHAR, since DATE)',
    "problems": 'STRUCT(path VARCHAR, url VARCHAR, reason VARCHAR, message VARCHAR, "value" VARCHAR)[]',
    "keep": "JSON",
}
ALL_RIGHT = f"""
    page = n // {ITEMS}
    AND price = n * 0.01 - 500
    AND epoch_ms(listed) = n * 1001
    AND tags = ['a' || n, 'ü'][:n % 3]
    AND seller = {{'name': 's' || n % 97, 'since': DATE '1969-01-01' + (n % 999)::INTEGER}}
    AND fetchedAt BETWEEN now() - INTERVAL 1 HOUR AND now()
    AND problems = []
"""


def item(n):
    listed = datetime.datetime(1970, 1, 1, 2) + datetime.timedelta(milliseconds=n * 1001)
    since = datetime.date(1969, 1, 1) + datetime.timedelta(days=n % 999)
    tags = "".join(f"<i>{tag}</i>" for tag in [f"a{n}", "ü"][: n % 3])
    return (
        f"<li id={n}><b>{n / 100 - 500:.2f}</b><time>{listed.isoformat(timespec='milliseconds')}+02:00</time>"
        f"{tags}<p title=s{n % 97}><u>{since}</u></p></li>"
    )


def odd(n):
    """Names that differ only in case or look like paths, and values that Parquet's types cannot hold."""
    names = ["a.b", "two words", "Case", "case", "价格", "URL", "", 'q"t', "nul\0"]
    record = {name: i for i, name in enumerate(names)}
    return {**record, "a": {"b": "nested"}, "in": record, "mixed": [0, "😀", "half \ud83d"][n]}


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        _, kind, number = self.path.split("/")
        n = int(number)
        if kind == "list":
            body = "<ul>" + "".join(map(item, range(n * ITEMS, (n + 1) * ITEMS))) + "</ul>"
        elif kind == "large":
            body = json.dumps({"n": n, f"text{n % 50}": os.urandom(500_000).hex()})
        elif kind == "wide":
            rows = range(n * 50, n * 50 + 50)
            body = json.dumps([{f"c{c}": os.urandom(8).hex() for c in range(999)} for _ in rows])
        else:
            body = json.dumps(odd(n))
        content = body.encode()
        self.send_response(200)
        self.send_header("Content-Type", ("text/html" if kind == "list" else "application/json") + ";charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


def start(kind, pages, recipe, *more):
    (folder / "recipe.yaml").write_text(recipe)
    command = ["./weir", "run", f"http://127.0.0.1:{site.server_port}/{kind}/{{page}}", "--for", f"page=0..{pages - 1}"]
    command += ["--ignore-robots", "--delay", "0", "--recipe", folder / "recipe.yaml"]
    command += ["--output", folder / f"{kind}.parquet", *more]
    return subprocess.Popen(command, env={**os.environ, "JAVA_OPTS": "-Xmx256m"})


def kill_at(run, file, size):
    with run:
        while not (file.exists() and file.stat().st_size > size):
            assert run.poll() is None, f"the run ended before {file} had {size} bytes"
            time.sleep(0.05)
        run.kill()
    assert not (folder / "list.parquet").exists(), "the file got its name before it was whole"


def select(kind, what, rest=""):
    return duckdb.sql(f"SELECT {what} FROM '{folder / kind}.parquet' {rest}").fetchall()


def a_million_rows():
    state = folder / "list.parquet.weir"
    kill_at(start("list", PAGES, RECIPE), state / "held/results.jsonl", 100 << 20)
    kill_at(start("list", PAGES, RECIPE, "--resume"), state / "list.parquet.weir-new", 1 << 20)
    assert start("list", PAGES, RECIPE, "--resume").wait() == 0
    assert not state.exists()

    types = {name: kind for name, kind, *_ in duckdb.sql(f"DESCRIBE '{folder}/list.parquet'").fetchall()}
    assert list(types.items()) == list(TYPES.items()), types
    rows = PAGES * ITEMS
    counts = select("list", f"count(*), count(DISTINCT n), count(DISTINCT resultId), count_if({ALL_RIGHT}), max(n) + 1")
    assert counts == [(rows,) * 5], counts
    print(f"{rows} rows, each once, in {(folder / 'list.parquet').stat().st_size >> 20} MB")


def more_than_the_heap():
    assert start("large", 300, "jsonpath: $").wait() == 0
    assert select("large", "count(DISTINCT n), sum(length(coalesce(*COLUMNS('^text'))))") == [(300, 300_000_000)]
    assert start("wide", 200, "{jsonpath: '$[*]', each: true}").wait() == 0
    assert select("wide", "count(DISTINCT c0), count(DISTINCT c998)") == [(10000, 10000)]


def odd_names():
    assert start("odd", 3, "jsonpath: $").wait() == 1
    names = ["a.b", "two words", "Case", "value.case", "价格", "value.URL", "value.", 'q"t', "nul\ufffd"]
    quoted = ", ".join('"' + name.replace('"', '""') + '"' for name in names)
    ((*top, nested, record),) = select("odd", f'DISTINCT {quoted}, a.b, "in"')
    assert top == list(range(len(names))) and nested == "nested"
    assert record == {name.replace("value.URL", "URL"): i for i, name in enumerate(names)}, record
    mixed = select("odd", "coalesce(mixed::VARCHAR, problems[1].value)", "ORDER BY page")
    assert [json.loads(text) for (text,) in mixed] == [odd(n)["mixed"] for n in range(3)], mixed


if __name__ == "__main__":
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch)
        odd_names()
        a_million_rows()
        more_than_the_heap()
