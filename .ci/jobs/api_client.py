"""Has OpenAPI Generator make a TypeScript client from schemas/openapi.json, and runs client.ts with it."""

import functools
import os
import pathlib
import shutil
import subprocess

import servers

GENERATOR = "org.openapitools:openapi-generator-cli:7.27.0"
TYPESCRIPT = ["typescript@5.9.3", "@types/node@20"]
TOKEN = "a-token-for-the-generated-client"


def main(folder):
    run = functools.partial(subprocess.run, check=True, cwd=folder)
    copy = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy"
    run(["mvn", "-B", "-q", copy, f"-Dartifact={GENERATOR}", "-DoutputDirectory=.", "-Dmdep.stripVersion"])
    generator = [*servers.JAVA, "-jar", "openapi-generator-cli.jar"]
    description = ["-i", servers.ROOT / "schemas/openapi.json"]
    run([*generator, "generate", *description, "-g", "typescript-fetch", "-o", "weir"], stdout=subprocess.DEVNULL)
    shutil.copy(pathlib.Path(__file__).with_name("client.ts"), folder)
    run(["npm", "install", "--prefix", ".", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", *TYPESCRIPT])
    run(["node_modules/.bin/tsc", "--strict", "--target", "es2022", "--module", "node16", "client.ts"])

    # One page fails the first time, for the retry.
    answers = iter([None])
    pages = {f"/{n}": f"<h1>Page {n}</h1>" for n in range(4)}
    pages["/4"] = lambda: next(answers, "<h1>Page 4</h1>")
    pages["/"] = "".join(f"<a href={path}></a>" for path in pages)
    (folder / "token").write_text(TOKEN + "\n")
    os.environ["WEIR_WEB_TOKEN_FILE"] = str(folder / "token")
    port = str(servers.free_port())
    ports = ["--port", str(servers.free_port()), "--web-port", port]
    with servers.site(pages) as site, servers.weir(folder, "service", *ports):
        run(["node", "client.js", f"http://127.0.0.1:{port}", TOKEN, site])


if __name__ == "__main__":
    with servers.scratch() as scratch:
        main(scratch)
