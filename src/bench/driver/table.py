"""Turns raw results into Markdown: for each row, the medians of its latest runs."""

from collections import defaultdict
from statistics import median

from .options import TOOLS
from .results import Entry, Run, number

Rows = dict[tuple[str, str], list[Run]]

RATES = {"pages": "Pages/s", "xml": "Items/s", "render": "Pages/s"}
TARGETS = {
    ("pages", "web"): "1.3x",
    ("pages", "web-short"): "0.7x",
    ("pages", "fields"): "1.6x",
    ("pages", "title"): "3.5x",
    ("pages", "small"): "0.6x",
    ("pages", "slow"): "0.9x",
    ("start", "weir run"): "2/3 of the time of 0.1.0",
    ("latency", "idle service"): "median under 100 ms",
    ("xml", "700 MB"): "40,000/s; peak within 35 MB of the smaller file's",
    ("join", "700 MB"): "2x the rate of 0.1.0",
    ("watch", "1,000,000 records"): "5,000/s",
    ("rewatch", "1,000,000 records"): "5,000/s",
    ("schedules", "idle schedules"): "100,000 cost under 2% of a core more than none",
    ("render", "one site"): "1.5x",
    ("hanging", "100 silent hosts"): "80%",
    ("hanging", "100 hosts that answer only robots.txt"): "80%",
}


def render(entries: list[Entry], parts: list[str], rounds: int) -> str:
    sections = []
    for part in parts:
        latest: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for entry in entries:
            if entry.run.part == part:
                key = entry.run.case, entry.run.tool
                # Separate soaks age differently, so their minutes are never mixed.
                if part == "soak" and entry.run.case == "minute 1":
                    latest.clear()
                latest[key] = [*latest[key], entry][-rounds:]
        if latest:
            rows = {key: [entry.run for entry in group] for key, group in latest.items()}
            settings = sorted({entry.setting for group in latest.values() for entry in group})
            sections += [f"### {part}", grid(part, rows), f"Run on: {'; '.join(settings)}."]
            sections += notes(rows)
    return "\n\n".join(sections)


def grid(part: str, rows: Rows) -> str:
    cases = list(dict.fromkeys(case for case, _ in rows))
    order = [*TOOLS, "lxml", "crawlee"]
    lines = []
    for case, tool in sorted(rows, key=lambda key: (cases.index(key[0]), order.index(key[1]))):
        runs = rows[case, tool]
        cells = {"Case": case, "Tool": tool}
        cells |= {name: number(middle(runs, name)) for name in runs[-1].figures}
        if rate := RATES.get(part):
            peers = [middle(r, rate) for (c, t), r in rows.items() if c == case and t != "weir"]
            rates = [run.figures[rate] for run in runs]
            cells["Range"] = f"{number(min(rates))} to {number(max(rates))}"
            cells["To fastest peer"] = f"{median(rates) / max(peers):.2f}x" if peers else ""
        cells["Target"] = TARGETS.get((part, case), "") if tool == "weir" else ""
        cells["Runs"] = str(len(runs))
        cells["Checks"] = "FAILED" if any(run.faults for run in runs) else "passed"
        lines.append(cells)
    columns = list(dict.fromkeys(name for line in lines for name, cell in line.items() if cell))
    columns.sort(key=lambda name: {"Target": 1, "Runs": 2, "Checks": 3}.get(name, 0))
    table = [columns, ["---"] * len(columns)]
    table += [[line.get(name, "") for name in columns] for line in lines]
    return "\n".join(f"| {' | '.join(row)} |" for row in table)


def middle(runs: list[Run], name: str) -> float:
    return median(run.figures[name] for run in runs if name in run.figures)


def notes(rows: Rows) -> list[str]:
    """Failed checks, remarks, and the answers in which a tool agrees with no other."""
    lines = []
    for (case, tool), runs in rows.items():
        texts = dict.fromkeys(text for run in runs for text in run.faults + run.remarks)
        lines += [f"- {case}, {tool}: {text}" for text in texts]
        others = [r[-1].digests for (c, t), r in rows.items() if c == case and t != tool]
        for name, digests in runs[-1].digests.items():
            alone = 0
            for page, digest in digests.items():
                theirs = {other[name][page] for other in others if page in other.get(name, {})}
                alone += bool(theirs) and digest not in theirs
            if alone:
                lines.append(f"- {case}, {tool}: `{name}` matches no other tool on {alone} pages")
    return ["\n".join(lines)] if lines else []
