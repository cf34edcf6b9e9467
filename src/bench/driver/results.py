"""The raw results: one JSON line for each run, appended as it ends."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime

from .options import ROOT, BenchError, Options

VERSION = 1


@dataclass
class Run:
    part: str
    case: str
    tool: str
    figures: dict[str, float]
    """By column heading."""
    faults: list[str] = field(default_factory=list)
    digests: dict[str, dict[str, str]] = field(default_factory=dict)
    """By field and page, the answers that only another tool's can confirm."""
    remarks: list[str] = field(default_factory=list)


@dataclass
class Entry:
    run: Run
    setting: str


def say(text: str) -> None:
    print(f"{datetime.now():%H:%M:%S} {text}", file=sys.stderr, flush=True)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


class Results:
    def __init__(self, options: Options) -> None:
        self.file = options.results
        self.faulty = False
        self.setting = f"{len(os.sched_getaffinity(0))} cores, commit {commit()}"
        if options.java_opts:
            self.setting += f", `JAVA_OPTS={options.java_opts}`"

    def add(self, run: Run) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        line = {"version": VERSION, "at": at, "setting": self.setting, "run": asdict(run)}
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with self.file.open("a") as out:
            out.write(json.dumps(line) + "\n")
        figures = ", ".join(f"{name} {number(value)}" for name, value in run.figures.items())
        say(f"{run.part}, {run.case}, {run.tool}: {figures}")
        for fault in run.faults:
            say(f"  WRONG: {fault}")
            self.faulty = True

    def read(self) -> list[Entry]:
        text = self.file.read_text() if self.file.exists() else ""
        lines = [json.loads(line) for line in text.splitlines() if line.strip()]
        if any(line["version"] != VERSION for line in lines):
            raise BenchError(f"{self.file} is from another version; choose a new --results")
        return [Entry(Run(**line["run"]), line["setting"]) for line in lines]


def commit() -> str:
    if not shutil.which("git"):
        return "unknown"
    command = ["git", "-C", str(ROOT), "describe", "--always", "--dirty"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"
