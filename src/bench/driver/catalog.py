"""Generates XML files of 350-byte items, and knows what each item holds."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from .options import Options

ITEM_BYTES = 350
COUNTRIES = ["Ghana", "Japan", "México", "Norway", "Türkiye"]
FILLER = "Recorded live beside the river, and mixed at the old mill. " * 6
ARTISTS = {
    "xpath": "//artist",
    "each": True,
    "fields": {"id": "@id", "name": "name", "country": "country", "year": "year"},
}


def items(megabytes: int) -> int:
    return megabytes * 1_000_000 // ITEM_BYTES


def artist(n: int) -> dict[str, str]:
    name, year = f"Artist {n} & band", str(1950 + n % 70)
    return {"id": str(n), "name": name, "country": COUNTRIES[n % len(COUNTRIES)], "year": year}


def artists(options: Options, count: int) -> Path:
    return write(options, f"artists-{count}", "artist", "id", map(artist, range(count)))


def write(options: Options, name: str, tag: str, key: str, rows: Iterable[dict[str, str]]) -> Path:
    """One element a row, with `key` as its attribute and a note that pads it. Written once."""
    file = options.cache / "xml" / f"{name}.xml"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        draft = file.with_suffix(".part")
        with draft.open("wb") as out:
            out.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<catalog>\n')
            out.writelines(elements(tag, key, rows))
            out.write(b"</catalog>\n")
        draft.rename(file)
    return file


def elements(tag: str, key: str, rows: Iterable[dict[str, str]]) -> Iterator[bytes]:
    tail, filler = f"</note></{tag}>\n".encode(), FILLER.encode()
    for row in rows:
        children = "".join(f"<{name}>{text}</{name}>" for name, text in row.items() if name != key)
        head = f'<{tag} {key}="{row[key]}">{children}<note>'.replace("&", "&amp;").encode()
        yield head + filler[: ITEM_BYTES - len(head) - len(tail)] + tail


def check(
    output: Iterable[dict[str, Any]], count: int, right: Callable[[int], object]
) -> list[str]:
    """Each artist must come once, with the right value."""
    seen, wrong = [0] * count, 0
    for record in output:
        n = int(record["value"]["id"])
        seen[n] += 1
        wrong += record["value"] != right(n)
    missing = seen.count(0)
    counts = {"wrong": wrong, "missing": missing, "doubled": count - missing - seen.count(1)}
    return [f"{times} records {what}" for what, times in counts.items() if times]
