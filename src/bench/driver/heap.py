"""How much old garbage piles up in a roomy heap, with and without the collections of `weir run`."""

from . import process, programs
from .options import BENCH, ROOT, Options
from .results import Results, Run

FLAGS = ["-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn8m"]
# The first collection is due at 128 MB.
LARGEST_PEAK_MB = 150


def run(options: Options, results: Results) -> None:
    log = options.scratch / "heap.log"
    java = [programs.jdk("java"), *FLAGS, "-cp", f"{ROOT}/target/weir.jar"]
    for case, trim in [("as in weir run", True), ("left to Java", False)] * options.rounds:
        process.measure([[*java, BENCH / "OldGarbage.java", str(trim)]], log)
        peak = int(log.read_text().split()[-1])
        faults = [f"over {LARGEST_PEAK_MB} MB"] if trim and peak > LARGEST_PEAK_MB else []
        results.add(Run("heap", case, "weir", {"Old generation, peak MB": peak}, faults))
