"""Checks every answer of a run over pages."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .options import OURS
from .results import Run
from .site import SMALL_TITLE
from .weir import records

FIELDS: dict[str, Any] = {
    "title": "//title",
    "ogTitle": "//meta[@property='og:title']/@content",
    "h1": "//h1",
    "paragraphs": "count(//p)",
    "links": {"xpath": "//a/@href", "all": True},
}
SMALL = "small.html"
# Older libxml2 does not read HTML as a browser does, so a peer may differ on this share of pages.
PEER_ALLOWANCE = 0.05
Expected = dict[str, dict[str, Any]]


def expected(folder: Path | None) -> Expected:
    """Known answers by page name and XPath."""
    known: Expected = {SMALL: {"//title": SMALL_TITLE}}
    if folder and (file := folder / "expected.jsonl").exists():
        known |= {line["page"]: line["answers"] for line in records(file)}
    return known


def check(
    output: Iterable[dict[str, Any]], count: int, names: dict[str, str], known: Expected, run: Run
) -> None:
    """Adds faults and remarks to a run, and digests of the answers that `known` does not settle.

    URLs end in ?n=0 up to `count`, and `names` has the page behind each path.
    """
    seen = [0] * count
    first: dict[str, Any] = {}
    unsteady: Counter[str] = Counter()
    for record in output:
        location, _, n = record["url"].rpartition("?n=")
        seen[int(n)] += 1
        page = names[location[location.index("/", len("https://")) :]]
        if first.setdefault(page, record["value"]) != record["value"]:
            unsteady[page] += 1
    run.faults += [f"{page} gave another answer {times} times" for page, times in unsteady.items()]
    if seen.count(1) != count:
        missing = seen.count(0)
        run.faults.append(f"{missing} URLs unanswered, {count - missing - seen.count(1)} doubled")
    wrong: dict[str, str] = {}
    for page, value in sorted(first.items()):
        fields = value if isinstance(value, dict) else {"title": value}
        answers = known.get(page, {})
        for xpath, answer in by_xpath(fields).items():
            if xpath in answers and answers[xpath] != answer:
                wrong[page] = f"{page}: `{xpath}` gave {answer!r}, not {answers[xpath]!r}"
        for name, answer in fields.items():
            if name == "links" or FIELDS[name] not in answers:
                digest = hashlib.sha256(json.dumps(answer).encode()).hexdigest()[:8]
                run.digests.setdefault(name, {})[page] = digest
    if run.tool in OURS or len(wrong) > PEER_ALLOWANCE * len(first):
        run.faults += wrong.values()
    elif wrong:
        run.remarks.append(f"differs from the expected answers on {len(wrong)} pages")


def by_xpath(fields: dict[str, Any]) -> dict[str, Any]:
    answers = {FIELDS[name]: value for name, value in fields.items() if name != "links"}
    if (links := fields.get("links")) is not None:
        answers["count(//a[@href])"] = len(links)
        answers["(//a[@href])[last()]/@href"] = links[-1] if links else None
    return answers
