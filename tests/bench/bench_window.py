"""The real window on Xvfb: its first picture, each tab, and how long its main loop is held."""

import subprocess
from pathlib import Path

from harness import Bench, Measure

TRACE_TABS = ("timeline", "activity", "states", "tasks", "summary")


def time_window(bench: Bench, name: str, path: Path, tabs: tuple[str, ...]) -> None:
    timer = bench.build / "tests/window/time-window"
    output = subprocess.run([timer, path, *tabs], check=True, capture_output=True, text=True).stdout
    for line in output.splitlines():
        if "\t" in line:
            work, seconds = line.split("\t")
            bench.row(f"Window, {work}", name, Measure(float(seconds)),
                      goal="50 ms" if "hold" in work else "")


def run(bench: Bench) -> None:
    if not (bench.build / "tests/window/time-window").exists():
        return
    time_window(bench, "the GC sample", bench.samples / "g1.log", ("bmu",))
    time_window(bench, "the usage sample", bench.samples / "faststat.log", ("usage",))
    time_window(bench, "a model sample", bench.samples / "models/scale_linear.node", ("perfmodel",))
    large = bench.from_corpus("starpu/gpu-large/paje.trace")
    if large:
        time_window(bench, "gpu-large, Paje", large, TRACE_TABS)
