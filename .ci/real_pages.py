"""Serves a folder of gzipped pages on loopback, and checks `weir run` against its expected.jsonl."""

import http.server
import json
import subprocess
import sys
import threading
from pathlib import Path

FOLDER = Path(sys.argv[1])


class Pages(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        page = FOLDER / Path(self.path).name
        if not page.is_file():
            self.send_error(404)
            return
        body = page.read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> int:
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Pages)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    expected = {}
    events = []
    for line in (FOLDER / "expected.jsonl").read_text("utf-8").splitlines():
        entry = json.loads(line)
        url = f"http://127.0.0.1:{server.server_port}/{entry['page']}"
        for xpath, answer in entry["answers"].items():
            name = f"{entry['page']} {xpath}"
            expected[name] = answer
            events.append(json.dumps({"id": name, "url": url, "extract": xpath}))
    run = subprocess.run(
        ["./weir", "run", "-", "--delay", "0"],
        input="\n".join(events).encode(),
        stdout=subprocess.PIPE,
        timeout=600,
        check=True,
    )
    results = [json.loads(line) for line in run.stdout.splitlines()]
    got = {result["id"]: result["value"] for result in results}
    wrong = [name for name in expected if name not in got or got[name] != expected[name]]
    for name in wrong:
        print(f"{name}: expected {expected[name]!r}, got {got.get(name)!r}")
    print(f"{len(expected) - len(wrong)} of {len(expected)} answers are right")
    return 1 if wrong or not expected or len(results) != len(expected) else 0


if __name__ == "__main__":
    sys.exit(main())
