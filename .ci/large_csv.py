"""Streams a CSV file in a 256 MB heap through a kill -9, and joins it with XML. The argument is its size in MB."""

import json
import os
import pathlib
import subprocess
import sys
import tempfile
import time

SMALL_HEAP = {**os.environ, "JAVA_OPTS": "-Xmx256m"}
FIELDS = {"id": {"jsonpath": "$.id", "as": "integer"}, "name": {"jsonpath": "$.name"}}
QUERY = {"parse": "csv", "each": True, "fields": FIELDS}
NOTE = '"Recorded live beside the river, and mixed at the ""old"" mill.\nSecond edition, with notes in German: größer."'


def write(path, megabytes):
    rows = 0
    with path.open("w") as file:
        file.write("id,name,country,year,price,note\n")
        while rows % 1000 or file.tell() < megabytes << 20:
            file.write(f"{rows},Artist {rows},Ghana,{1950 + rows % 70},{rows % 997}.50,{NOTE}\n")
            rows += 1
    return rows


def run(folder, event, expected, rows):
    output = folder / "out.jsonl"
    output.unlink(missing_ok=True)
    (folder / "event.json").write_text(json.dumps(event))
    command = ["./weir", "run", folder / "event.json", "--output", output]
    with subprocess.Popen(command, env=SMALL_HEAP) as first:
        while not output.exists() or output.stat().st_size < 50 * rows:
            assert first.poll() is None, "the run ended before it was killed"
            time.sleep(0.05)
        first.kill()
    subprocess.run([*command, "--resume"], env=SMALL_HEAP, check=True)
    with output.open() as lines:
        for number, line in zip(range(rows), lines, strict=True):
            assert json.loads(line)["value"] == expected(number), line


def main(folder, megabytes):
    rows = write(folder / "artists.csv", megabytes)
    event = {"url": (folder / "artists.csv").as_uri(), "extract": QUERY}
    run(folder, event, lambda n: {"id": n, "name": f"Artist {n}"}, rows)

    albums = "".join(f'<album by="{n}"/>' for n in range(0, rows, 10))
    (folder / "albums.xml").write_text(f"<albums>{albums}</albums>")
    query = {"xpath": "//album", "each": True, "fields": {"by": "@by"}}
    event |= {"joinKey": "id", "join": {"albums": {"url": (folder / "albums.xml").as_uri(), "extract": query, "joinKey": "by"}}}
    run(folder, event, lambda n: {"id": n, "name": f"Artist {n}", "albums": [] if n % 10 else [{"by": str(n)}]}, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100)
