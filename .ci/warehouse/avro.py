"""Runs weir serve with Avro recipes against Apicurio, and reads the rows with Confluent's client.

nginx stands before the registry, and adds TLS and a login. The recipes are edited while the service
runs. Apicurio keeps its defaults, under which it would accept any change of a schema.
"""

import base64
import contextlib
import datetime
import json
import os
import pathlib
import socket
import subprocess
from decimal import Decimal

import servers
from servers import wait_for

HERE = servers.ROOT / ".ci/warehouse"
WEIR = servers.ROOT / "weir"
APICURIO = "io.apicurio:apicurio-registry-app:2.3.1.Final:tar.gz:all"
CLIENT = "@confluentinc/schemaregistry@1.10.1"
NPM = pathlib.Path(os.environ["CI_TOOLS"]) / "confluent"
LOGIN = "weir:hunter2/@ +"

PAGE = """<meta charset="utf-8">
<div class="product" data-sku="A1" data-stock="3" data-sale="yes">
  <h2>Lampe à poser 💡</h2> <b>-12345678901234567890.25</b> <i>0.1</i> <u>brass</u> <u>led</u>
  <time>2024-03-05T10:30:00.123+01:00</time> <s>Ann</s>
  <li><em>19.99</em> <small>1969-07-20</small></li> <li><em>18</em></li>
</div>
<div class="product" data-sku="B2" data-stock="many"><h2>Chair</h2></div>
"""

FIELDS = {
    "sku": "@data-sku",
    "title": {"css": "h2"},
    "unit price": {"css": "b", "as": "number"},
    "unit-price": {"css": "i", "as": "number"},
    "unit_price": {"css": "i"},
    "в наличии": {"xpath": "@data-stock", "as": "integer"},
    "2nd": {"xpath": "@data-sale", "as": "boolean"},
    "url": {"css": "s"},
    "updated": {"css": "time", "as": "timestamp"},
    "tags": {"css": "u", "all": True},
    "seller": {"fields": {"name": {"css": "s"}}},
    "offers": {
        "css": "li",
        "all": True,
        "fields": {"price": {"css": "em", "as": "number"}, "since": {"css": "small", "as": "day"}},
    },
}
ADDED = {**FIELDS, "maker": {"css": "s"}}

NGINX = """
daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr;
events {{}}
http {{
  access_log off;
  {temporary}
  server {{
    listen 127.0.0.1:{port} ssl;
    ssl_certificate {folder}/cert.pem;
    ssl_certificate_key {folder}/key.pem;
    auth_basic registry;
    auth_basic_user_file {folder}/users;
    location / {{ proxy_pass http://127.0.0.1:{apicurio}; }}
  }}
}}
"""


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=300, **options).stdout


def expect(found, expected):
    assert found == expected, f"expected {expected}\n but found {found}"


class Registry:
    """Apicurio, which keeps its schemas in memory. An outage is therefore one of nginx."""

    def __init__(self, folder, stack):
        self.folder, self.port, port = folder, servers.free_port(), servers.free_port()
        self.url = f"https://127.0.0.1:{self.port}/apis/ccompat/v6"
        self.direct = f"http://127.0.0.1:{port}/apis/ccompat/v6"
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:unpack"
        maven = ["mvn", "-B", "-q", "-gs", HERE / "central-only.xml", goal]
        subprocess.run([*maven, f"-Dartifact={APICURIO}", f"-DoutputDirectory={folder}/apicurio"], cwd=folder, check=True)
        command = [*servers.JAVA, "-Dquarkus.http.host=127.0.0.1", f"-Dquarkus.http.port={port}"]
        stack.enter_context(servers.process(folder / "apicurio.log", [*command, "-jar", *folder.glob("apicurio/*.jar")]))
        certificate = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=registry -keyout key.pem -out cert.pem"
        run(*certificate.split(), "-addext", "subjectAltName=IP:127.0.0.1", cwd=folder, stderr=subprocess.DEVNULL)
        (folder / "users").write_text(LOGIN.replace(":", ":{PLAIN}"))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(NGINX.format(folder=folder, port=self.port, apicurio=port, temporary=temporary))
        self.nginx = stack.enter_context(contextlib.ExitStack())
        wait_for([], lambda: servers.get(f"{self.direct}/subjects"))
        self.up()

    def up(self):
        command = ["/usr/sbin/nginx", "-e", "stderr", "-c", self.folder / "nginx.conf"]
        self.nginx.enter_context(servers.process(self.folder / "nginx.log", command))
        wait_for(0, self.knock)

    def down(self):
        self.nginx.close()

    def knock(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port))

    def versions(self, recipe):
        return servers.get(f"{self.direct}/subjects/shop.{recipe}-value/versions")

    def decode(self, topic, values):
        env = {"LOGIN": LOGIN, "NODE_PATH": f"{NPM}/node_modules", "NODE_EXTRA_CA_CERTS": f"{self.folder}/cert.pem"}
        lines = b"\n".join(base64.b64encode(value) for value in values)
        rows = run("node", HERE / "decode-avro.js", self.url, topic, input=lines, env={**os.environ, **env})
        return [json.loads(row) for row in rows.splitlines()]


class Service:
    """What an operator and a producer do with weir serve."""

    def __init__(self, folder, registry, site, bootstrap):
        self.folder, self.registry, self.site, self.bootstrap = folder, registry, site, bootstrap
        self.options = ["--bootstrap", bootstrap, "--name", "shops", "--partitions", "1"]
        self.options += ["--kafka-config", "client.properties", "--recipes", "recipes"]
        (folder / "recipes").mkdir()
        (folder / "client.properties").write_text(
            f"schema.registry.url={registry.url}\n"
            f"basic.auth.credentials.source=USER_INFO\nbasic.auth.user.info={LOGIN}\n"
            "schema.registry.ssl.truststore.type=PEM\nschema.registry.ssl.truststore.location=cert.pem\n"
        )

    @contextlib.contextmanager
    def running(self):
        with servers.weir(self.folder, "service", *self.options):
            yield
        for log in [self.folder / "service.log", *self.folder.glob("service/weir.log*")]:
            assert "hunter2" not in log.read_text(), f"the password is in {log.name}"

    def edit(self, recipe, fields, *said):
        """Writes a recipe, and waits for a new line in the log that has these parts."""
        log = self.folder / "service.log"
        before = log.stat().st_size if said else 0
        output = {"topic": f"shop.{recipe}", "key": "sku", "format": "avro"}
        text = json.dumps({"output": output, "css": ".product", "each": True, "fields": fields})
        (self.folder / f"recipes/{recipe}.json").write_text(text)
        if said:
            wait_for(True, lambda: all(part.encode() in log.read_bytes()[before:] for part in said))
            print(log.read_bytes()[before:].decode(), end="", flush=True)

    def send(self, recipe, *ids):
        events = [{"id": id, "url": f"{self.site}/", "recipe": recipe, "keep": {"by": id}} for id in ids]
        run("kcat", "-P", "-b", self.bootstrap, "-t", "shops.urls", input="\n".join(map(json.dumps, events)).encode())

    def values(self, topic):
        """The committed values on a topic. kcat puts each after its length in four bytes."""
        rest, values = run("kcat", "-C", "-b", self.bootstrap, "-t", topic, "-eq", "-f", "%R%s"), []
        while rest:
            end = 4 + int.from_bytes(rest[:4], "big")
            values.append(rest[4:end])
            rest = rest[end:]
        return values

    def done(self, *ids):
        wait_for(set(), lambda: set(ids) - {json.loads(value)["id"] for value in self.values("shops.done")})

    def rows(self, recipe):
        return self.registry.decode(f"shop.{recipe}", self.values(f"shop.{recipe}"))

    def scrape(self, id):
        """The two rows of a new event. The rows of all earlier versions are decoded too."""
        self.send("products", id)
        self.done(id)
        return sorted((row for row in self.rows("products") if row["id"] == id), key=lambda row: row["sku"])


def check_wrong_login(service):
    command = [WEIR, "serve", "--data", "refused", *service.options]
    env = {**os.environ, "WEIR_SCHEMA_REGISTRY_LOGIN": "weir:hunter2-old"}
    serve = subprocess.run(command, cwd=service.folder, env=env, capture_output=True, text=True, timeout=120, check=False)
    print(serve.stderr, end="")
    assert serve.returncode == 2 and "refused the login" in serve.stderr and "hunter2" not in serve.stderr


def check_values(service):
    lamp, chair = service.scrape("first")
    schema = servers.get(f"{service.registry.direct}/subjects/shop.products-value/versions/1")["schema"]
    printed = run(WEIR, "schema", service.folder / "recipes/products.json", "--format", "avro")
    expect(json.loads(printed), json.loads(schema))
    for field in json.loads(schema)["fields"]:
        lamp[field.get("originalName", field["name"])] = lamp.pop(field["name"])
    for row, name in [(lamp, "unit price"), (lamp, "unit-price"), *((offer, "price") for offer in lamp["offers"])]:
        row[name] = Decimal(row[name])
    age = datetime.datetime.now(datetime.UTC) - datetime.datetime.fromisoformat(lamp.pop("fetchedAt"))
    assert 0 < age.total_seconds() < 600 and lamp.pop("resultId") != chair["resultId"]
    expected = {
        "id": "first",
        "url": f"{service.site}/",
        "sku": "A1",
        "title": "Lampe à poser 💡",
        "unit price": Decimal("-12345678901234567890.25"),
        "unit-price": Decimal("0.1"),
        "unit_price": "0.1",
        "в наличии": 3,
        "2nd": True,
        "value.url": "Ann",
        "updated": "2024-03-05T09:30:00.123Z",
        "tags": ["brass", "led"],
        "seller": {"name": "Ann"},
        "offers": [{"price": Decimal("19.99"), "since": "1969-07-20"}, {"price": 18, "since": None}],
        "problems": [],
        "keep": '{"by":"first"}',
    }
    expect(lamp, expected)
    expect([chair["updated"], chair["tags"], [fault["path"] for fault in chair["problems"]]], [None, [], ["в наличии"]])


def check_edits(service):
    service.edit("products", ADDED, "products is in use")
    expect(service.scrape("added")[0]["maker"], "Ann")

    # Avro's own rules allow this change, after which a reader would take text for a decimal.
    changed = {**ADDED, "unit_price": {"css": "i", "as": "number"}}
    service.edit("products", changed, "stays at the old version", "unit_price would change from text to number")
    lamp = service.scrape("refused")[0]
    expect([lamp["unit_price"], lamp["maker"], service.registry.versions("products")], ["0.1", "Ann", [1, 2]])

    # The operator allows the change as the guide says, and the service finds that by itself.
    register = """"$0" schema recipes/products.json --format avro | jq -Rs '{schema: .}' |
      curl -fsS -H 'Content-Type: application/json' -d @- "$1/subjects/shop.products-value/versions" """
    run("bash", "-o", "pipefail", "-c", register, WEIR, service.registry.direct, cwd=service.folder)
    wait_for(2, lambda: (service.folder / "service.log").read_text().count("products is in use"))
    expect([Decimal(service.scrape("allowed")[0]["unit_price"]), service.registry.versions("products")], [Decimal("0.1"), [1, 2, 3]])


def begin_outage(service, ids):
    service.registry.down()
    service.edit("offers", FIELDS, "offers is not ready, so its events wait")
    service.send("offers", *ids)
    # The input has one partition, so the waiting events have been read once this one is done.
    service.send("products", "during")
    service.done("during")
    expect([service.values("shop.offers"), service.values("shops.failures")], [[], []])


def end_outage(service, ids):
    service.registry.up()
    service.done(*ids)
    expect(len(service.scrape("after")), 2)
    rows = sorted((row["id"], row["sku"]) for row in service.rows("offers"))
    expect(rows, sorted((id, sku) for id in ids for sku in ("A1", "B2")))
    expect(service.values("shops.failures"), [])


def main():
    run("npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix", NPM, CLIENT)
    with servers.scratch() as folder, servers.site({"/": PAGE}) as site, contextlib.ExitStack() as stack:
        registry, port = Registry(folder, stack), servers.free_port()
        stack.enter_context(servers.weir(folder, "broker", "--port", str(port), "--partitions", "1"))
        service = Service(folder, registry, site, f"127.0.0.1:{port}")
        service.edit("products", FIELDS)
        check_wrong_login(service)
        waiting = [f"waiting-{n}" for n in range(50)]
        with service.running():
            check_values(service)
            check_edits(service)
            begin_outage(service, waiting)
        # Weir was killed, and starts again while the registry is still down.
        with service.running():
            end_outage(service, waiting)
    print("Confluent's client read every row, and each waiting event was answered once.")


if __name__ == "__main__":
    main()
