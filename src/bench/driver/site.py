"""One nginx that stands in for many hosts, each a loopback address of its own."""

import getpass
import gzip
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path

from . import process, programs
from .options import BenchError, Options

SMALL_TITLE = "A small page"
LINKS = 5
ECHO = Path("/usr/lib/nginx/modules/ngx_http_echo_module.so")
CONFIG = """
load_module {echo};
{user}
daemon off;
worker_processes 1;
pid nginx.pid;
error_log stderr;
events {{ worker_connections 16384; multi_accept on; }}
http {{
  access_log off;
  sendfile on;
  tcp_nopush on;
  open_file_cache max=2000;
  keepalive_requests 100000000;
  keepalive_timeout 300s;
  types {{ text/plain txt; application/xml xml; }}
  default_type text/html;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
  uwsgi_temp_path tmp; scgi_temp_path tmp;
  server {{
    {listen}
    {tls}
    root www;
    log_not_found off;
    location = /slow {{ echo_sleep 1; echo_exec /small.html; }}
    location = /brief {{ echo_sleep 0.1; echo_exec /small.html; }}
    location ~ ^/late(/.*) {{ echo_sleep 0.05; echo_exec $1; }}
    location = /never {{ echo_sleep 3600; echo_exec /small.html; }}
    location = /moved {{ return 302 /small.html; }}
  }}
}}
"""
# Pages are packed beforehand, so that nginx leaves the cores to the tool under test.
TLS = """ssl_certificate site.pem; ssl_certificate_key site.key; ssl_protocols TLSv1.2 TLSv1.3;
    ssl_session_cache shared:sessions:10m; gzip_static on;"""


@dataclass(frozen=True)
class Site:
    origins: list[str]
    www: Path

    @property
    def certificate(self) -> Path:
        """Only a site with TLS has it. It is its own authority."""
        return self.www.parent / "site.pem"


def address(host: int) -> str:
    return str(IPv4Address("127.1.0.1") + host)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@contextmanager
def serve(
    options: Options, hosts: int, first: int = 0, tls: bool = False, http2: bool = False
) -> Iterator[Site]:
    remedy = "on Debian: apt-get install nginx libnginx-mod-http-echo"
    nginx = programs.find("nginx", remedy)
    if not ECHO.exists():
        raise BenchError(f"{ECHO} is missing; {remedy}")
    home = options.scratch / f"nginx-{first}"
    www = home / "www"
    www.mkdir(parents=True, exist_ok=True)
    (www / "robots.txt").write_text("User-agent: *\nDisallow: /private/\n")
    (www / "small.html").write_text(small_page())
    port = free_port()
    sockets = [f"{address(host)}:{port}" for host in range(first, first + hosts)]
    protocols = " ssl http2" if http2 else " ssl" if tls else ""
    listen = "\n    ".join(f"listen {name}{protocols};" for name in sockets)
    served = Site([f"{'https' if tls else 'http'}://{name}" for name in sockets], www)
    if tls:
        certify(served, range(first, first + hosts))
    # Root's workers would otherwise become nobody, who may be unable to read the checkout.
    user = "user root;" if getpass.getuser() == "root" else ""
    config = CONFIG.format(echo=ECHO, user=user, listen=listen, tls=TLS if tls else "")
    (home / "nginx.conf").write_text(config)
    log = home / "nginx.log"
    with process.running([nginx, "-p", home, "-c", "nginx.conf", "-e", "stderr"], log) as child:
        process.wait_for("nginx", (home / "nginx.pid").exists, child, log, 120)
        yield served


def certify(site: Site, hosts: range) -> None:
    names = ",".join(f"IP:{address(host)}" for host in hosts)
    words = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=bench".split()
    files = ["-keyout", site.certificate.with_suffix(".key"), "-out", site.certificate]
    openssl = programs.find("openssl", "install it")
    command = [openssl, *words, *files, "-addext", f"subjectAltName={names}"]
    process.measure([command], site.www.parent / "openssl.log")


def small_page() -> str:
    """About 6 KB of ordinary markup."""
    links = "".join(f'<li><a href="/small.html?link={n}">Link {n}</a></li>' for n in range(LINKS))
    text = "The river runs over the weir and on past the mill, as it has for many years. " * 2
    rows = "".join(f'<div class="row"><p><b>{n}.</b> {text}</p></div>\n' for n in range(29))
    head = f'<head><meta charset="utf-8"><title>{SMALL_TITLE}</title></head>'
    return f"<!DOCTYPE html>\n<html>{head}<body><h1>Rivers</h1><ul>{links}</ul>{rows}</body></html>"


def publish(site: Site, folder: Path) -> dict[str, str]:
    """Serves a folder's pages. Gives each one's file name by its path on the site."""
    files = sorted([*folder.glob("*.html"), *folder.glob("*.html.gz")])
    if not files:
        raise BenchError(f"{folder} has no *.html or *.html.gz files")
    for index, file in enumerate(files):
        body = file.read_bytes()
        unpacked = gzip.decompress(body) if file.suffix == ".gz" else body
        (site.www / f"{index}.html").write_bytes(unpacked)
        (site.www / f"{index}.html.gz").write_bytes(gzip.compress(unpacked, 6))
    return {f"/{index}.html": file.name for index, file in enumerate(files)}
