"""Renders real React and Vue builds, and kills the browser and Weir on the way."""

import collections
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import time

EVENTS = 500
FIELDS = {"name": {"css": ".name"}, "price": {"css": ".price", "as": "number"}}
VIEWS = {
    "list?delay=1500": (True, range(20)),
    "search?delay=300": ({"actions": [{"fill": "#q", "with": "lamp"}, {"press": "Enter"}]}, range(0, 80, 10)),
    "more?delay=300": ({"actions": [{"click": ".more", "repeat": 20}]}, range(80)),
    "scroll?delay=300": ({"actions": [{"scroll": "end"}]}, range(80)),
}


def products(shelf, numbers):
    return [{"name": f"{shelf} {'chair' if n % 10 else 'lamp'} {n}", "price": n + 0.5} for n in numbers]


def event(url, render):
    return json.dumps({"url": url, "extract": {"render": render, "css": ".product", "all": True, "fields": FIELDS}})


def check_views(origin):
    cases = {f"{origin}/{app}/{view}": case for app in ("react", "vue") for view, case in VIEWS.items()}
    events = "".join(event(url, render) + "\n" for url, (render, _) in cases.items())
    run = subprocess.run(["./weir", "run", "-"], input=events, stdout=subprocess.PIPE, text=True, check=True)
    results = {result["url"]: result for result in map(json.loads, run.stdout.splitlines())}
    for url, (_, numbers) in cases.items():
        assert results[url]["value"] == products(0, numbers) and "problems" not in results[url], results[url]

    command = ["./weir", "try", f"{origin}/vue/list", "--css", ".name"]
    assert "try --render" in subprocess.run(command, capture_output=True, text=True, check=False).stderr
    assert "0 lamp 0" in subprocess.check_output([*command, "--render"], text=True)


def check_nameless_user(origin):
    """Runs the package as the image does. Only root can become that user."""
    with tempfile.TemporaryDirectory() as home:
        shutil.unpack_archive(next(pathlib.Path("target").glob("weir-*.tar.gz")), home)
        os.chmod(home, 0o755)
        user = {"user": 10001, "group": 10001, "extra_groups": []} if os.getuid() == 0 else {}
        command = [next(pathlib.Path(home).glob("*/bin/weir")), "try", f"{origin}/react/list", "--css", ".name", "--render"]
        found = subprocess.check_output(command, cwd=home, env={**os.environ, "WEIR_CDS": "off"}, text=True, **user)
        assert "0 lamp 0" in found


def descendants(pid):
    """The command line of each process that this one has started, by its id."""
    children = collections.defaultdict(dict)
    for line in subprocess.check_output(["ps", "-eww", "-o", "ppid=,pid=,args="], text=True).splitlines():
        parent, child, command = line.split(None, 2)
        children[int(parent)][int(child)] = command
    found = dict(children[pid])
    for child in children[pid]:
        found |= descendants(child)
    return found


def is_alive(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_for(what, done):
    deadline = time.monotonic() + 180
    while not done():
        assert time.monotonic() < deadline, f"waited too long for {what}"
        time.sleep(0.1)


def check_kills(origin, folder):
    urls = {f"{origin}/{('react', 'vue')[n % 2]}/list?shelf={n}": n for n in range(EVENTS)}
    (folder / "events.jsonl").write_text("".join(event(url, True) + "\n" for url in urls))
    output = folder / "out.jsonl"
    command = ["./weir", "run", folder / "events.jsonl", "--delay", "0", "--retries", "0", "-o", output]

    def reach(count):
        wait_for(f"{count} results", lambda: output.exists() and output.read_text().count("\n") >= count)

    weir = subprocess.Popen(command, env={**os.environ, "SITE_SECRET": "hunter2"})
    try:
        for count in (50, 120):
            reach(count)
            browsers = [pid for pid, line in descendants(weir.pid).items() if re.match(r"\S*chrom\S* (?!.*--type=)", line)]
            assert len(browsers) == 1, browsers
            os.kill(browsers[0], 9)
        reach(250)
        processes = descendants(weir.pid)
        renderers = [pid for pid, line in processes.items() if "--type=renderer" in line]
        browser = next(pid for pid, line in processes.items() if re.match(r"\S*chrom\S* (?!.*--type=)", line))
        assert renderers and not any("--no-sandbox" in line for line in processes.values())
        assert pathlib.Path(f"/proc/{browser}").stat().st_uid != 0, "the browser runs as root"
        assert b"hunter2" not in pathlib.Path(f"/proc/{browser}/environ").read_bytes()
        profile = pathlib.Path(re.search(r"--user-data-dir=(/\S+)", processes[browser])[1])
        assert profile.exists()
    finally:
        weir.kill()
        weir.wait()
    wait_for("the browser to end with Weir", lambda: not any(map(is_alive, processes)) and not profile.exists())

    subprocess.run([*command, "--resume"], check=True)
    results = [json.loads(line) for line in output.read_text().splitlines()]
    assert sorted(result["url"] for result in results) == sorted(urls), "an answer is lost or doubled"
    assert all(result["value"] == products(urls[result["url"]], range(20)) for result in results)


def main(folder):
    apps = shutil.copytree("src/test/apps", folder / "apps")
    subprocess.run(["npm", "install", "--silent", "--no-audit", "--no-fund"], cwd=apps, check=True)
    subprocess.run(["npm", "run", "--silent", "build"], cwd=apps, check=True)
    with subprocess.Popen(["node", apps / "server.js"], stdout=subprocess.PIPE, text=True) as site:
        try:
            origin = site.stdout.readline().strip()
            check_views(origin)
            check_nameless_user(origin)
            check_kills(origin, folder)
        finally:
            site.kill()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
