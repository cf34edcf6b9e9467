"""Every kind of value and of key, on its way through Kafka Connect into PostgreSQL."""

import json

from servers import wait_for

# Debezium's own change events have a field named op.
FLAT = """
output: {topic: shop.flat, key: n}
css: div
each: true
fields:
  n: {xpath: "@data-n", as: integer}
  op: {css: .text}
  a.b Cd: {css: .text}
  half: "@data-n div 2"
  day: {css: .day, as: day}
  time: {css: .time, as: timestamp}
  numbers: {css: .number, as: number, all: true}
  integers: {css: .integer, as: integer, all: true}
  flags: {css: .flag, as: boolean, all: true}
  days: {css: .day, as: day, all: true}
  times: {css: .time, as: timestamp, all: true}
  outer: {css: section, fields: {inner: {fields: {number: {css: .number, as: number}}}}}
  records: {css: section, all: true, fields: {text: {css: .text}}}
"""
FLAT_COLUMNS = {
    "kafkaKey": ("text", "1", "2"),
    "n": ("bigint", "1", "2"),
    "op": ("text", "d", None),
    "a.b Cd": ("text", "d", None),
    "half": ("double precision", "0.5", "1"),
    "day": ("date", "1582-10-10", None),
    "time": ("timestamp(6) with time zone", "9999-12-31 23:59:59.999+00", None),
    "numbers": ("numeric(38,18)[]", "{12345678901234567890.123456789012345678}", "{}"),
    "integers": ("bigint[]", "{-9223372036854775808}", "{NULL}"),
    "flags": ("boolean[]", "{t,f}", "{}"),
    "days": ("date[]", "{1582-10-10}", "{}"),
    "times": ("timestamp with time zone[]", '{"9999-12-31 23:59:59.999+00"}', "{}"),
    "outer.inner.number": ("numeric(38,18)", "12345678901234567890.123456789012345678", None),
    "records": ("text[]", '{"Struct{text=d}"}', "{}"),
}
# It has no key, so each row has its resultId for one.
NESTED = """
output: {topic: shop.nested}
css: div
each: true
fields:
  n: {xpath: "@data-n", as: integer}
  any: {css: script, jsonpath: $.any}
  records: {css: section, all: true, fields: {days: {css: .day, as: day, all: true}}}
"""
NESTED_COLUMNS = {
    "n": ("bigint", "1", "2", "3"),
    "any": ("jsonb", '{"a": [1.50, null, "x"]}', None, None),
    "records": ("jsonb", '[{"days": ["1582-10-10"]}]', "[]", "[]"),
    "keep": ("jsonb", *['{"batchNo": 7}'] * 3),
}
FULL = """<div data-n=1><section><p class=text>d</p><p class=day>1582-10-10</p><p class=time>9999-12-31T23:59:59.999Z</p>
  <p class=number>12345678901234567890.123456789012345678</p><p class=integer>-9223372036854775808</p>
  <p class=flag>yes</p><p class=flag>no</p></section><script>{"any": {"a": [1.50, null, "x"]}}</script></div>"""
# PostgreSQL's jsonb can hold neither a NUL nor so large a number.
MISFITS = r"""<div data-n=2><p class=integer>many</p><script>{"any": ["\u0000"]}</script></div>"""
HUGE = """<div data-n=3><script>{"any": {"a": 1e999999}}</script></div>"""
PAGES = {"/flat": FULL + MISFITS, "/nested": FULL + MISFITS + HUGE}
RECIPES = {"flat": FLAT, "nested": NESTED}


def columns(database, table, names):
    """Each column's type, and then its values as text."""
    types = f"SELECT json_object_agg(attname, format_type(atttypid, atttypmod)) FROM pg_attribute WHERE attrelid = '{table}'::regclass"
    types = json.loads(database.sql(types))
    values = ", ".join(f"""(SELECT json_agg("{name}"::text ORDER BY n) FROM {table})""" for name in names)
    values = json.loads(database.sql(f"SET timezone = UTC; SELECT json_build_array({values})"))
    return {name: (types[name], *cells) for name, cells in zip(names, values)}


def check(reader, site, bootstrap):
    events = [{"url": f"{site}/flat", "recipe": "flat"}, {"url": f"{site}/nested", "recipe": "nested", "keep": {"batchNo": 7}}]
    reader.save("kinds.jsonl", "".join(json.dumps(event) + "\n" for event in events))
    # A topic that has been compacted may start with a tombstone.
    reader.run(f"kcat -P -Z -K : -b {bootstrap} -t shop.flat -X partitioner=murmur2", "1:\n2:\n")
    flat = reader.start_sink("flat", "flat", whole_rows=False)
    nested = reader.start_sink("nested", "nested", whole_rows=True)
    reader.run(f"weir send kinds.jsonl --bootstrap {bootstrap}")

    for database, table, rows, expected in (flat, "flat", "2", FLAT_COLUMNS), (nested, "nested", "3", NESTED_COLUMNS):
        wait_for(rows, lambda: database.sql(f"SELECT count(*) FROM {table}"))
        found = columns(database, table, expected)
        assert found == expected, {name: cells for name, cells in found.items() if cells != expected[name]}
    assert flat.sql("SELECT n, cardinality(problems), problems[1] LIKE '%many%' FROM flat ORDER BY n") == "1|0|\n2|1|t"
    problems = """SELECT n, "kafkaKey" = "resultId", problems #>> '{0,path}' FROM nested ORDER BY n"""
    assert nested.sql(problems) == "1|t|\n2|t|any\n3|t|any", nested.sql(problems)
