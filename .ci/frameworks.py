"""Reads real builds of Next.js, with both routers, and of Nuxt, with no browser."""

import json
import subprocess

from node_apps import QUIET, free_port, install, serving

PRODUCTS = [
    {"sku": f"P{n}", "name": f'${n} Lampe <größer> & "heller"', "price": n + 0.5, "text": " ".join([f"Ü{n}"] * 400)}
    for n in range(40)
]
RECORDS = {"appData": True, "jsonpath": "$..products[*]", "each": True}


def check(url, recipe, framework):
    event = json.dumps({"url": url, "extract": recipe})
    output = subprocess.check_output(["./weir", "run", "-", "--ignore-robots"], input=event, text=True)
    results = [json.loads(line) for line in output.splitlines()]
    assert [result["value"] for result in results] == PRODUCTS, (url, results[:4])
    assert not any("problems" in result for result in results)
    hints = subprocess.run(["./weir", "try", url, "--css", ".price"], capture_output=True, text=True, check=False)
    assert f"{framework} app, which appData" in hints.stderr, hints.stderr


def main():
    apps = install()
    tools = apps / "node_modules/.bin"
    subprocess.run([tools / "next", "build"], cwd=apps / "next", env=QUIET, check=True)
    subprocess.run([tools / "nuxt", "build"], cwd=apps / "nuxt", env=QUIET, check=True)

    with serving([tools / "next", "start", "-H", "127.0.0.1"], free_port(), apps / "next") as site:
        check(f"{site}/pages-router", RECORDS, "Next.js")
        check(f"{site}/shop", RECORDS, "Next.js")
    with serving(["node", ".output/server/index.mjs"], free_port(), apps / "nuxt") as site:
        check(f"{site}/live", RECORDS, "Nuxt")
        check(f"{site}/ahead", {"css": "#__NUXT_DATA__", "attr": "data-src", "follow": RECORDS}, "Nuxt")


if __name__ == "__main__":
    main()
