"""HTTP/2 against nginx and nghttpd."""

import contextlib
import json
import os
import pathlib
import re
import socket
import subprocess
import threading

from warehouse import servers

MANUAL = pathlib.Path(os.environ["CI_TOOLS"], "manuals/postgresql-doc-15/html")
SIZE = 2 << 30
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  log_format brief '$server_protocol $status $request_uri';
  access_log access.log brief;
  default_type text/html;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {
    listen 127.0.0.1:%(port)s ssl http2;
    ssl_certificate site.pem; ssl_certificate_key site.key;
    root %(root)s;
    gzip on;
    # It sends GOAWAY after so many requests, while further ones are on their way.
    keepalive_requests 5;
    if ($server_protocol != "HTTP/2.0") { return 403; }
    location /cut { proxy_pass http://127.0.0.1:%(upstream)s; proxy_buffering off; gzip off; }
  }
}
"""


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def server(folder, name, port, *command):
    with servers.process(folder / f"{name}.log", [name, *map(str, command)], cwd=folder):
        servers.wait_for(True, lambda: listens(port))
        yield


def cut_short(listener):
    """Sends the start of a chunked page, and hangs up."""
    while True:
        with listener.accept()[0] as client:
            client.recv(65536)
            client.sendall(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n13\r\n<title>half</title>\r\n")


def weir(folder, *words, exit=0):
    """Gives the results, and what Weir has said."""
    usual = ["--cacert", "site.pem", "--delay", "0", "--retries", "0", "--outage-wait", "0", "--ignore-robots"]
    environment = os.environ | {"JAVA_OPTS": "-Xmx128m"}
    done = subprocess.run([servers.ROOT / "weir", *words, *usual], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == exit, done.stderr
    return done.stdout.splitlines(), done.stderr


def against_nginx(folder):
    port, proxy = servers.free_port(), servers.free_port()
    upstream = socket.create_server(("127.0.0.1", 0))
    threading.Thread(target=cut_short, args=[upstream], daemon=True).start()
    (folder / "nginx.conf").write_text(NGINX % {"port": port, "root": MANUAL, "upstream": upstream.getsockname()[1]})
    (folder / "proxy.conf").write_text(f"Listen 127.0.0.1\nPort {proxy}\nConnectPort {port}\n")
    site = f"https://127.0.0.1:{port}"
    paths = sorted(f"/{page.name}" for page in MANUAL.glob("*.html"))
    (folder / "urls.txt").write_text("".join(f"{site}{path}\n" for path in paths))
    one = ["try", f"{site}/index.html", "--xpath", "//title"]
    with server(folder, "nginx", port, "-p", folder, "-c", "nginx.conf", "-e", "stderr"):
        results, _ = weir(folder, "run", "urls.txt", "--xpath", "//title", "--per-host", "16")
        assert len(results) == len(paths) and all(json.loads(line)["value"] for line in results)
        log = (folder / "access.log").read_text().splitlines()
        assert sorted(log) == [f"HTTP/2.0 200 {path}" for path in paths], "each page is asked for once"

        assert "403" in weir(folder, *one, "--no-http2", exit=1)[1]
        (folder / "sites.yaml").write_text("127.0.0.1: {http2: false}")
        assert "403" in weir(folder, *one, "--sites", "sites.yaml", exit=1)[1]
        with server(folder, "tinyproxy", proxy, "-d", "-c", "proxy.conf"):
            assert "PostgreSQL" in weir(folder, *one, "--proxy", f"http://127.0.0.1:{proxy}")[0][0]

        results, said = weir(folder, "run", f"{site}/cut", "--xpath", "//title", exit=1)
        assert not results and "reset" in said, said
    print(f"nginx: {len(paths)} pages through {len(paths) // 5} GOAWAYs, with no attempt lost")


def against_nghttpd(folder):
    port = servers.free_port()
    (folder / "www").mkdir()
    (folder / "file.yaml").write_text("as: file")
    peaks = []
    with server(folder, "nghttpd", port, "-a", "127.0.0.1", "-d", "www", port, "site.key", "site.pem"):
        for size in (SIZE // 16, SIZE):
            with (folder / f"www/{size}.bin").open("wb") as sparse:
                sparse.truncate(size)
            url = f"https://127.0.0.1:{port}/{size}.bin"
            results, said = weir(folder, "run", url, "--recipe", "file.yaml", "--files", "files")
            assert size in json.loads(results[0])["value"].values(), results
            peaks.append(int(re.search(r"peak memory (\d+) MB", said)[1]))
    assert peaks[1] < peaks[0] + 150, peaks
    print(f"nghttpd: {peaks[0]} MB of memory for a file of 128 MB, and {peaks[1]} MB for one of 2 GB")


if __name__ == "__main__":
    with servers.scratch() as scratch:
        words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=test -keyout site.key -out site.pem"
        subprocess.run(["openssl", *words.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=scratch, check=True)
        against_nginx(scratch)
        against_nghttpd(scratch)
