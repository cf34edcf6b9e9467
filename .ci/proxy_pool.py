"""Loads 600 pages through three tinyproxy processes, and kills one of them on the way."""

import collections
import http.server
import os
import pathlib
import socket
import subprocess
import sys
import tempfile
import threading
import time

PAGES = 600
KILL_AT = 150
NAMES = ("one", "two", "three")

proxies = {}
routes = []


class Site(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        via = self.headers.get("Via", "").split()
        routes.append(via[1] if via else "direct")
        # The victim dies while it carries this very request.
        if len(routes) >= KILL_AT and routes[-1] == NAMES[0]:
            proxies[NAMES[0]].kill()
            proxies[NAMES[0]].wait()
            return
        self.send_response(200)
        self.send_header("Content-Length", "16")
        self.end_headers()
        self.wfile.write(b"<title>t</title>")

    def log_message(self, *_):
        pass


def start_proxy(name, folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = folder / f"{name}.conf"
    settings.write_text(
        f'Port {port}\nListen 127.0.0.1\nViaProxyName "{name}"\nBasicAuth ann hunter2\nLogLevel Critical\n'
    )
    proxies[name] = subprocess.Popen(["tinyproxy", "-d", "-c", settings], stdout=subprocess.DEVNULL)
    while True:
        assert proxies[name].poll() is None, "tinyproxy has ended"
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return f'"http://ann:${{PROXY_PASSWORD}}@127.0.0.1:{port}"'
        time.sleep(0.05)


def main(folder):
    site = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    pool = ", ".join(start_proxy(name, folder) for name in NAMES)
    (folder / "sites.yaml").write_text(f"127.0.0.1: {{delay: 0, retries: 0, proxies: [{pool}]}}")
    url = f"http://127.0.0.1:{site.server_port}/{{n}}"
    run = subprocess.run(
        ["./weir", "run", url, "--for", f"n=1..{PAGES}", "--css", "title", "--sites", folder / "sites.yaml"],
        env={**os.environ, "PROXY_PASSWORD": "hunter2"},
        capture_output=True,
        text=True,
        check=False,
    )
    counts = collections.Counter(routes)
    print(run.stderr, dict(counts))
    assert run.returncode == 0 and len(run.stdout.splitlines()) == PAGES
    assert set(counts) == set(NAMES), "a request went directly, or a proxy was not used"
    assert proxies[NAMES[0]].poll() is not None and counts[NAMES[0]] > KILL_AT / 4
    assert "hunter2" not in run.stdout + run.stderr


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try:
            sys.exit(main(pathlib.Path(scratch)))
        finally:
            for proxy in proxies.values():
                proxy.kill()
