"""Saves a 2 GB file in a 256 MB heap, through a kill -9, and checks its hash."""

import contextlib
import hashlib
import http.server
import json
import os
import pathlib
import random
import subprocess
import tempfile
import threading

BLOCK = random.Random(1).randbytes((1 << 20) - 8)
BLOCKS = 2048
KILL_AT = 600

first_run_may_die = threading.Event()


def blocks():
    return (number.to_bytes(8, "big") + BLOCK for number in range(BLOCKS))


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", str(BLOCKS << 20))
        self.end_headers()
        for number, block in enumerate(blocks()):
            if number == KILL_AT and not first_run_may_die.is_set():
                first_run_may_die.set()
                with contextlib.suppress(ConnectionResetError):
                    self.rfile.read()
                return
            self.wfile.write(block)

    def log_message(self, *_):
        pass


def digest(parts):
    sha = hashlib.sha256()
    for part in parts:
        sha.update(part)
    return sha.hexdigest()


def main(folder):
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    (folder / "file.yaml").write_text("as: file")
    files = folder / "files"
    command = ["./weir", "run", f"http://127.0.0.1:{site.server_port}/disk.iso", "--ignore-robots"]
    command += ["--recipe", folder / "file.yaml", "--files", files, "--output", folder / "out.jsonl"]
    environment = {**os.environ, "JAVA_OPTS": "-Xmx256m"}
    with subprocess.Popen(command, env=environment) as first:
        began = first_run_may_die.wait(300)
        first.kill()
    assert began and not list(files.glob("??/*")), "a file got its name before it was whole"
    subprocess.run([*command, "--resume"], env=environment, check=True)

    (value,) = [json.loads(line)["value"] for line in (folder / "out.jsonl").read_text().splitlines()]
    assert [path for path in files.rglob("*") if path.is_file()] == [files / value["path"]]
    with (files / value["path"]).open("rb") as saved:
        assert digest(iter(lambda: saved.read(1 << 20), b"")) == value["sha256"] == digest(blocks())
    assert value["bytes"] == BLOCKS << 20
    print(value)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
