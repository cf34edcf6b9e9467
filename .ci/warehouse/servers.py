"""Starts the programs of the warehouse steps on free loopback ports, and stops them on leaving."""

import contextlib
import functools
import http.server
import json
import os
import pathlib
import shutil
import socket
import subprocess
import tarfile
import tempfile
import threading
import time
import urllib.request

ROOT = pathlib.Path(__file__).resolve().parents[2]
# These programs run for under a minute, which is too short for Java's optimising compiler to pay.
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx1g"]
# Wrong handling of time zones shows only away from UTC.
ZONE = "America/New_York"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(expected, read, seconds=180):
    deadline = time.monotonic() + seconds
    while (found := read()) != expected:
        assert time.monotonic() < deadline, f"expected {expected}\n but found {found}"
        time.sleep(0.2)


def class_path(folder, profile, *options):
    """The jars of a profile of the POM beside this file, from Maven's own cache."""
    file = folder / f"{profile}.classpath"
    goal = ["dependency:build-classpath", f"-Dmdep.outputFile={file}"]
    subprocess.run(["mvn", "-B", "-q", "-f", ROOT / ".ci/warehouse/pom.xml", f"-P{profile}", *goal, *options], check=True)
    return file.read_text()


@contextlib.contextmanager
def scratch():
    """A temporary folder. After a failure, the ends of the logs in it are printed."""
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        folder.chmod(0o755)
        try:
            yield folder
        except BaseException:
            for log in folder.glob("*.log"):
                print(f"== {log.name}", *log.read_text().splitlines()[-40:], sep="\n")
            raise


@contextlib.contextmanager
def process(log, command, **options):
    """Runs a command, and ends it with SIGKILL."""
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out, **options) as child:
        try:
            yield child
        finally:
            child.kill()


@contextlib.contextmanager
def site(pages):
    """Serves a dict of paths and pages, which the caller may go on changing. Gives its address."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages.get(self.path)
            page = page() if callable(page) else page
            with contextlib.suppress(ConnectionError):
                self.send_response(404 if page is None else 200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write((page or "").encode())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def weir(folder, name, *options):
    """Runs weir serve until the block ends, and then kills it with SIGKILL."""
    log = folder / f"{name}.log"
    loopback = ["--allow-network", "127.0.0.1/32", "--ignore-robots", "--delay", "0"]
    with process(log, [ROOT / "weir", "serve", "--data", folder / name, *loopback, *options], cwd=folder) as child:
        wait_for(True, lambda: child.poll() is not None or "is ready" in log.read_text())
        assert child.poll() is None, "weir serve has ended"
        yield


@contextlib.contextmanager
def postgres(folder):
    """Gives the environment in which psql reaches a new server."""
    programs = max(pathlib.Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name))
    home, port = folder / "postgres", free_port()
    home.mkdir()
    (home / "password").write_text("secret")
    # PostgreSQL refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    if user:
        shutil.chown(home, user)
    run = functools.partial(subprocess.run, check=True, user=user, cwd=home, stdout=subprocess.DEVNULL)
    login = ["-U", "weir", "-A", "scram-sha-256", "--pwfile", "password"]
    run([programs / "initdb", "-D", "data", *login, "-E", "UTF8", "--locale", "C", "--no-sync"])
    settings = f"-p {port} -h 127.0.0.1 -k {home} -c fsync=off"
    run([programs / "pg_ctl", "-D", "data", "-l", "log", "-o", settings, "start"])
    try:
        yield {"PGHOST": "127.0.0.1", "PGPORT": str(port), "PGUSER": "weir", "PGPASSWORD": "secret", "PGDATABASE": "postgres"}
    finally:
        run([programs / "pg_ctl", "-D", "data", "-m", "immediate", "stop"])


def get(url):
    """The JSON at an address, or None while there is none."""
    try:
        with urllib.request.urlopen(url) as response:
            return json.load(response)
    except OSError:
        return None


@contextlib.contextmanager
def connect(folder, bootstrap, sink_version=None):
    """Runs a Kafka Connect worker with Debezium's JDBC sink. Gives the address of its REST API."""
    jars = class_path(folder, "sink", *([f"-Ddebezium.version={sink_version}"] if sink_version else []))
    with tarfile.open(next(path for path in jars.split(":") if path.endswith(".tar.gz"))) as archive:
        archive.extractall(folder / "plugins", filter="data")
    address = f"127.0.0.1:{free_port()}"
    settings = {
        "bootstrap.servers": bootstrap,
        "listeners": f"http://{address}",
        "plugin.path": folder / "plugins",
        "plugin.discovery": "service_load",
        "key.converter": "org.apache.kafka.connect.json.JsonConverter",
        "value.converter": "org.apache.kafka.connect.json.JsonConverter",
        "offset.storage.file.filename": folder / "offsets",
    }
    (folder / "worker.properties").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    command = [*JAVA, f"-Duser.timezone={ZONE}", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
    command += ["-cp", class_path(folder, "connect"), "org.apache.kafka.connect.cli.ConnectStandalone"]
    with process(folder / "connect.log", [*command, folder / "worker.properties"]):
        wait_for([], lambda: get(f"http://{address}/connectors"))
        yield address
