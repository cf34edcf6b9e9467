"""lxml's iterparse, dropping each item once it is written."""

import json
import sys

from lxml import etree

FIELDS = frozenset(["name", "country", "year"])

with open(sys.argv[2], "w") as out:
    for _, item in etree.iterparse(sys.argv[1], tag="artist"):
        value = {"id": item.get("id")}
        for child in item:
            if (tag := child.tag) in FIELDS:
                value[tag] = child.text
        out.write(json.dumps({"value": value}) + "\n")
        item.clear()
        while item.getprevious() is not None:
            del item.getparent()[0]
