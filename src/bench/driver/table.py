"""Turns raw results into Markdown: for each row, the medians of its latest runs."""

from collections import defaultdict
from statistics import median

from .options import OURS, TOOLS
from .results import Entry, Run, number

Rows = dict[tuple[str, str], list[Run]]

RATES = {"pages": "Pages/s", "xml": "Items/s", "render": "Pages/s"}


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
    order = [*TOOLS, "api", "lxml", "crawlee"]
    lines = []
    for case, tool in sorted(rows, key=lambda key: (cases.index(key[0]), order.index(key[1]))):
        runs = rows[case, tool]
        cells = {"Case": case, "Tool": tool}
        cells |= {name: number(middle(runs, name)) for name in runs[-1].figures}
        if rate := RATES.get(part):
            peers = [middle(r, rate) for (c, t), r in rows.items() if c == case and t not in OURS]
            rates = [run.figures[rate] for run in runs]
            cells["Range"] = f"{number(min(rates))} to {number(max(rates))}"
            cells["To fastest peer"] = f"{median(rates) / max(peers):.2f}x" if peers else ""
        cells["Runs"] = str(len(runs))
        cells["Checks"] = "FAILED" if any(run.faults for run in runs) else "passed"
        lines.append(cells)
    columns = list(dict.fromkeys(name for line in lines for name, cell in line.items() if cell))
    columns.sort(key=lambda name: {"Runs": 1, "Checks": 2}.get(name, 0))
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
