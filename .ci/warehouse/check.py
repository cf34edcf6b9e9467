"""Runs docs/warehouse.md on real Kafka Connect, PostgreSQL, Flink and DuckDB.

The tables must equal a watched shop after edits to it, and after kill -9 of Weir.
Usage: check.py [VERSION], with another release of Debezium's sink.
"""

import collections
import contextlib
import datetime
import json
import random
import subprocess
import sys
import time
from decimal import Decimal

import duckdb
import kinds
import servers
from guide import Reader
from servers import wait_for
from shop import Product, Shop

HERE = servers.ROOT / ".ci/warehouse"
# PostgreSQL's index must take the longest key that Weir sends, even if it cannot be compressed.
LONGEST_KEY = random.Random(1).randbytes(1250).hex()
COLUMNS = """sku, url, title, price, "inStock", released, extract(epoch FROM "updatedAt"), tags"""
TYPES = {
    "kafkaKey": "text", "resultId": "text", "id": "text", "url": "text", "fetchedAt": "timestamptz", "sku": "text",
    "title": "text", "price": "numeric", "inStock": "bool", "released": "date", "updatedAt": "timestamptz",
    "tags": "_text", "seller.name": "text", "seller.reviews": "int8", "problems": "_text",
}  # fmt: skip
FLINK_ROWS = """SELECT JSON_ARRAY(kafkaKey, url, title, CAST(price AS STRING), inStock, CAST(released AS STRING),
  TIMESTAMPDIFF(SECOND, TO_TIMESTAMP_LTZ(0, 3), updatedAt), tags, seller.name, seller.reviews) FROM products;
SELECT resultId, sku, CAST(price AS STRING), CARDINALITY(problems) FROM product_history;
CREATE TABLE nested (n BIGINT, `any` STRING) WITH ('topic' = 'shop.nested') LIKE product_history (EXCLUDING ALL OVERWRITING OPTIONS);
SELECT n, JSON_VALUE(`any`, '$.a[2]') FROM nested"""
DUCKDB_ROWS = """SELECT sku, url, title, price, inStock, strftime(released, '%Y-%m-%d'), epoch(updatedAt), tags, seller.name,
  seller.reviews FROM products ORDER BY sku"""


def parse(line):
    """A row in the form of Shop.rows."""
    row = json.loads(line, parse_float=Decimal)
    return [*row[:3], Decimal(row[3]), *row[4:]]


def differences(found, expected):
    return [("extra", row) for row in found if row not in expected][:3] + [("missing", row) for row in expected if row not in found][:3]


def table(database, seller):
    """The rows of the table, which lacks its columns until the sink has written one."""
    if database.sql("SELECT count(*) FROM products") == "0":
        return []
    query = f"SELECT json_build_array({COLUMNS}, {seller}) FROM products"
    return [parse(line) for line in database.sql(query).splitlines()]


@contextlib.contextmanager
def flink(reader):
    """Runs the guide's statements and three more queries. Gives a function for the present rows of a query."""
    files = [reader.save(f"flink{i}.sql", text) for i, text in enumerate([*reader.blocks("Flink SQL"), FLINK_ROWS])]
    log = reader.folder / "flink.log"
    options = [f"-Duser.timezone={servers.ZONE}", "-Dfile.encoding=UTF-8", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"]
    # Flink cannot load its jobs' classes through the loader that runs a source file.
    jars = servers.class_path(reader.folder, "flink")
    subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", reader.folder, HERE / "FlinkSql.java"], check=True)
    with servers.process(log, [*servers.JAVA, *options, "-cp", f"{reader.folder}:{jars}", "FlinkSql", *files]) as java:

        def rows(query):
            assert java.poll() is None, "Flink has ended"
            present = collections.Counter()
            for line in log.read_text(errors="replace").split("\n")[:-1]:
                if line.startswith(f"{query}\t"):
                    _, kind, *fields = line.split("\t")
                    present[tuple(fields)] += 1 if kind.startswith("+") else -1
            return sorted(present.elements())

        yield rows


def read_parquet(reader, shop, site):
    run, statements = reader.blocks("DuckDB")
    reader.run(run)
    with contextlib.chdir(reader.folder), duckdb.connect() as database:
        sellers = shop.by_seller(lambda product: product.in_stock and "led" in product.tags)
        expected = [(name, len(sold), min(p.price for p in sold), max(p.released for p in sold)) for name, sold in sellers]
        assert database.execute(statements).fetchall() == expected
        assert [[*row] for row in database.execute(DUCKDB_ROWS).fetchall()] == shop.rows(site)


def main(folder, running):
    started = time.monotonic()
    shop, port = Shop(200), servers.free_port()
    bootstrap = f"127.0.0.1:{port}"
    # A second Weir lends its embedded broker, which must outlive the one that is killed.
    running.enter_context(servers.weir(folder, "broker", "--name", "broker", "--port", str(port)))
    site = running.enter_context(servers.site(shop.pages | kinds.PAGES))
    env = running.enter_context(servers.postgres(folder))
    env |= {"WEIR_ALLOW_NETWORK": "127.0.0.1/32", "WEIR_IGNORE_ROBOTS": "true", "WEIR_DELAY": "0", "WEIR_PARTITIONS": "2"}
    worker = running.enter_context(servers.connect(folder, bootstrap, *sys.argv[1:]))
    words = {"kafka:9092": bootstrap, "https://example.org": site, "connect:8083": worker, "--every 1h": "--every 1s"}
    reader = Reader(folder, words, env)
    recipe, serve, send, _ = reader.blocks("Send rows to a topic")
    for name, text in {"products": recipe, **kinds.RECIPES}.items():
        reader.save(f"recipes/{name}.yaml", text)

    def service():
        return servers.weir(folder, "service", *serve.split()[2:], "--partitions", "2")

    def passed(what):
        print(f"{time.monotonic() - started:3.0f} s: {what}", flush=True)

    def after_rounds(count):
        loads = dict(shop.loads)
        wait_for(True, lambda: all(shop.loads[path] >= loads[path] + count for path in loads))

    def equal_to_the_site():
        rows = shop.rows(site)
        wait_for([], lambda: differences(table(typed, '"seller.name", "seller.reviews"'), rows))
        wait_for([], lambda: differences(table(whole, "seller -> 'name', seller -> 'reviews'"), rows))
        wait_for([], lambda: differences([parse(row) for row, in flink_rows(1)], rows))
        in_stock = shop.by_seller(lambda product: product.in_stock)
        wait_for([(name, str(len(sold)), f"{min(p.price for p in sold):.18f}") for name, sold in in_stock], lambda: flink_rows(0))

    with service():
        flink_rows = running.enter_context(flink(reader))
        reader.run(send)
        typed = reader.start_sink("typed", "products", whole_rows=False)
        whole = reader.start_sink("whole", "products", whole_rows=True)
        kinds.check(reader, site, bootstrap)
        wait_for([("1", "x"), ("2", "null"), ("3", "null")], lambda: flink_rows(3))
        passed("every kind of value has its column")
        equal_to_the_site()
        types = "SELECT json_object_agg(column_name, udt_name) FROM information_schema.columns WHERE table_name = 'products'"
        assert json.loads(typed.sql(types)) == TYPES, typed.sql(types)
        passed("the tables equal the site")

        # A5 shows up in its new list before it leaves the old one, and A7 does so afterwards.
        with shop.lock:
            shop.products["B1"] = Product.numbered(301)
            shop.products[LONGEST_KEY] = Product.numbered(303)
            shop.change("A2", price=Decimal("0.05"), tags=(), released=datetime.date(1999, 12, 31))
            del shop.products["A3"]
            shop.leftovers["A5"] = shop.products["A5"]
            shop.change("A5", path="/chairs")
            moving = shop.products.pop("A7")
        after_rounds(2)
        with shop.lock:
            shop.leftovers.clear()
            shop.products["A7"] = moving
            shop.change("A7", path="/chairs")
        after_rounds(2)
        equal_to_the_site()
        passed("and do so after new, changed, deleted and moved products")

        # Weir is killed when it has just been given these changes.
        with shop.lock:
            for n in range(100, 150):
                shop.change(f"A{n}", price=Decimal(n))
                del shop.products[f"A{n + 50}"]
            shop.change("A8", path="/lamps")
        after_rounds(1)
    with shop.lock:
        shop.products["A150"] = Product.numbered(302)
        shop.change("A9", path="/chairs", title="Moved while Weir was down")
        del shop.products["B1"]
    with service():
        after_rounds(3)
        equal_to_the_site()
        passed("and after kill -9 of Weir")

    history = flink_rows(2)
    assert len({row[0] for row in history}) == len(history), "a result is on the topic twice"
    assert sorted(row[2:] for row in history if row[1] == "A2") == [(f"{Decimal(price):.18f}", "0") for price in ("0.05", "2.74")]
    for name in servers.get(f"http://{worker}/connectors"):
        status = servers.get(f"http://{worker}/connectors/{name}/status")
        assert [task["state"] for task in status["tasks"]] == ["RUNNING"], status
    assert " ERROR " not in (folder / "connect.log").read_text()
    read_parquet(reader, shop, site)
    passed("DuckDB reads the same from Parquet")


with servers.scratch() as scratch, contextlib.ExitStack() as programs:
    main(scratch, programs)
