"""Starts child processes, and measures them as the operating system counts."""

import os
import select
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from .options import BenchError

Command = Sequence[str | Path | int]
Child = subprocess.Popen[bytes]
LONGEST_RUN = 1800


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_mb: float
    killed: bool


def environment() -> dict[str, str]:
    """The user's, less the settings that would change the work or send it through a proxy."""
    return {
        name: value
        for name, value in os.environ.items()
        if name == "WEIR_CDS" or not (name.startswith("WEIR_") or name.lower().endswith("_proxy"))
    }


@contextmanager
def running(command: Command, log: Path, stdin: int = subprocess.DEVNULL) -> Iterator[Child]:
    """A child that is stopped on leaving. What it prints goes to the log."""
    with log.open("wb") as out:
        words = [str(word) for word in command]
        child = subprocess.Popen(words, stdin=stdin, stdout=out, stderr=out, env=environment())
    try:
        yield child
    finally:
        child.terminate()
        try:
            child.wait(30)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()


def failure(what: str, log: Path) -> BenchError:
    return BenchError(f"{what}; {log} ends:\n{log.read_text(errors='replace')[-2000:]}")


def wait_for(what: str, done: Callable[[], bool], child: Child, log: Path, limit: float) -> None:
    deadline = time.monotonic() + limit
    while not done():
        if child.poll() is not None:
            raise failure(f"exit code {child.returncode} while waiting for {what}", log)
        if time.monotonic() > deadline:
            raise failure(f"waited {limit:.0f} s for {what}", log)
        time.sleep(0.1)


def measure(
    commands: Sequence[Command],
    log: Path,
    kill_when: Callable[[float], bool] = lambda seconds: False,
    exits: Sequence[int] = (0,),
) -> Usage:
    """Runs commands side by side to their end, or until `kill_when`, asked every 50 ms, says so.

    The first command prints to `log`, and the others to numbered files beside it.
    """
    cpu, killed = 0.0, False
    peaks: dict[int, float] = {}
    live: dict[int, tuple[Child, Path]] = {}
    with ExitStack() as stack:
        start = time.monotonic()
        for index, command in enumerate(commands):
            own = log.with_suffix(f".{index}.log") if index else log
            child = stack.enter_context(running(command, own))
            handle = os.pidfd_open(child.pid)
            stack.callback(os.close, handle)
            live[handle] = child, own
        while live:
            # ru_maxrss would not do: across exec it keeps the peak of this driver.
            for child, _ in live.values():
                peaks[child.pid] = max(peaks.get(child.pid, 0), memory_mb(child.pid, "VmHWM"))
            if time.monotonic() - start > LONGEST_RUN:
                raise failure(f"a run took more than {LONGEST_RUN} s", log)
            if not killed and kill_when(time.monotonic() - start):
                killed = True
                for child, _ in live.values():
                    os.kill(child.pid, 9)
            for handle in select.select(list(live), [], [], 0.05)[0]:
                child, own = live.pop(handle)
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
                cpu += usage.ru_utime + usage.ru_stime
                if child.returncode not in exits and not killed:
                    raise failure(f"a run ended with exit code {child.returncode}", own)
        return Usage(time.monotonic() - start, cpu, sum(peaks.values()), killed)


def memory_mb(pid: int, field: str = "VmRSS") -> float:
    """Zero for a process that has ended and is not yet reaped."""
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        if line.startswith(field):
            return int(line.split()[1]) / 1024
    return 0


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def size(file: Path) -> int:
    """Zero for a file that is not there yet, or no longer."""
    try:
        return file.stat().st_size
    except FileNotFoundError:
        return 0
