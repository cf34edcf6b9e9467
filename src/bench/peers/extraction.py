"""What the two Python peers share: their arguments, and the queries, compiled once for lxml."""

import json
import sys
from typing import Any, NamedTuple

from lxml import etree

PARSER = etree.HTMLParser(encoding="utf-8", collect_ids=False, remove_comments=True, huge_tree=True)
TITLE = etree.XPath("/descendant::title[1]")
OG_TITLE = etree.XPath("/descendant::meta[@property='og:title']/@content", smart_strings=False)
H1 = etree.XPath("/descendant::h1[1]")
PARAGRAPHS = etree.XPath("count(/descendant::p)")
LINKS = etree.XPath("/descendant::a/@href", smart_strings=False)
TEXT = etree.XPath("normalize-space()", smart_strings=False)


class Task(NamedTuple):
    urls: str
    output: str
    query: str
    concurrency: int
    per_host: int


def task() -> Task:
    urls, output, query, concurrency, per_host = sys.argv[1:]
    return Task(urls, output, query, int(concurrency), int(per_host))


def answer(url: str, body: bytes, query: str) -> str:
    """One line of output."""
    page = etree.fromstring(body, PARSER)
    value: Any = text(TITLE(page))
    if query == "fields":
        value = {
            "title": value,
            "ogTitle": next(iter(OG_TITLE(page)), None),
            "h1": text(H1(page)),
            "paragraphs": int(PARAGRAPHS(page)),
            "links": LINKS(page),
        }
    return json.dumps({"url": url, "value": value}) + "\n"


def text(matches: list[etree._Element]) -> str | None:
    return str(TEXT(matches[0])) if matches else None
