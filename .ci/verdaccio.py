"""Reads the private packages of Verdaccio, by its API and rendered, through a token that lapses."""

import base64
import hashlib
import json
import os
import pathlib
import subprocess
import tempfile

from node_apps import free_port, install, serving

PASSWORD = 'correct "horse" {9}'
NAMES = [f"private-{n:02}" for n in range(60)]
# Verdaccio answers a token that has lapsed with a 200 and an empty list.
CONFIG = """
storage: ./storage
auth: {htpasswd: {file: ./htpasswd}}
packages: {"**": {access: $authenticated}}
security: {web: {sign: {expiresIn: %ds}}}
web: {gravatar: false}
userRateLimit: {max: 100000}
log: {type: stdout, level: error}
"""
BY_API = """
127.0.0.1:
  allowHttp: true
  login:
    url: SITE/-/verdaccio/sec/login
    request: {json: {username: ann, password: "${PASSWORD}"}}
    extract: {fields: {token: {jsonpath: $.token}}}
    headers: {Authorization: "Bearer {token}"}
"""
BY_BROWSER = """
127.0.0.1:
  allowHttp: true
  login:
    url: SITE/
    extract:
      render:
        actions:
          - {click: "[data-testid=header--button-login]"}
          - {fill: "#login--dialog-username", with: ann}
          - {fill: "#login--dialog-password", with: "${PASSWORD}"}
          - {click: "#login--dialog-button-submit"}
        waitFor: "#header--button-account"
"""
API = """
jsonpath: $[*]
each: true
keep: {name: {jsonpath: $.name}}
url: /-/verdaccio/data/sidebar/{name}
follow: {jsonpath: $.latest.description}
"""
RENDERED = """
render: {actions: [{scroll: end}]}
css: a[href*=detail]:has(.package-title)
each: true
follow: {render: true, regex: 'All about [\\w-]+', css: .markdown-body}
"""


def store_packages(folder):
    digest = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
    (folder / "htpasswd").write_text(f"ann:{{SHA}}{digest}\n")
    for name in NAMES:
        about = f"All about {name}"
        dist = {"tarball": f"http://127.0.0.1/{name}/-/{name}-1.0.0.tgz"}
        version = {"name": name, "version": "1.0.0", "description": about, "dist": dist}
        package = {"name": name, "versions": {"1.0.0": version}, "dist-tags": {"latest": "1.0.0"}, "readme": about}
        package["time"] = {"1.0.0": "2024-03-05T10:00:00.000Z"}
        (folder / "storage" / name).mkdir(parents=True)
        (folder / "storage" / name / "package.json").write_text(json.dumps(package))
    (folder / "storage/.verdaccio-db.json").write_text(json.dumps({"list": NAMES, "secret": "s" * 32}))


def check(folder, url, sites, recipe):
    (folder / "sites.yaml").write_text(sites)
    (folder / "recipe.yaml").write_text(recipe)
    with tempfile.TemporaryDirectory() as name:
        kept = pathlib.Path(name)
        command = ["./weir", "run", url, "--sites", folder / "sites.yaml", "--recipe", folder / "recipe.yaml"]
        command += ["--output", kept / "out.jsonl", "--cache", kept / "cache", "--log", kept / "log"]
        subprocess.run(command, env={**os.environ, "PASSWORD": PASSWORD}, check=True)
        results = [json.loads(line) for line in (kept / "out.jsonl").read_text().splitlines()]
        assert sorted(result["value"] for result in results) == [f"All about {name}" for name in NAMES], results
        assert not any("problems" in result for result in results)
        for path in filter(pathlib.Path.is_file, kept.rglob("*")):
            assert b"eyJhbGci" not in path.read_bytes() and b"horse" not in path.read_bytes(), path


def main(folder):
    verdaccio = install() / "node_modules/.bin/verdaccio"
    store_packages(folder)
    # Each run lasts several times as long as its tokens do.
    for seconds, path, sites, recipe in (4, "/-/verdaccio/data/packages", BY_API, API), (15, "/", BY_BROWSER, RENDERED):
        (folder / "config.yaml").write_text(CONFIG % seconds)
        port = free_port()
        with serving([verdaccio, "-c", folder / "config.yaml", "-l", f"127.0.0.1:{port}"], port, folder) as site:
            check(folder, site + path, sites.replace("SITE", site), recipe)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
