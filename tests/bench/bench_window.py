"""The real window on Xvfb: its first picture, each tab, and how long its main loop is held."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from harness import Bench, Measure

TIMER = "tests/window/time-window"
START = "start to first picture"
TRACE_TABS = ("timeline", "activity", "states", "tasks", "summary")


def measure(bench: Bench, path: Path, *words: str) -> dict[str, Measure]:
    output = subprocess.run([bench.build / TIMER, path, *words], check=True, capture_output=True,
                            text=True).stdout
    pairs = (line.split("\t") for line in output.splitlines() if "\t" in line)
    return {work: Measure(float(seconds)) for work, seconds in pairs}


def time_window(bench: Bench, name: str, path: Path, tabs: tuple[str, ...],
                against_vite: bool = False) -> None:
    vite = measure(bench, path, "--vite") if against_vite and shutil.which("vite") else {}
    for work, ours in measure(bench, path, *tabs).items():
        goal = "50 ms" if "hold" in work else "10" if against_vite and work == START else ""
        bench.row(f"Window, {work}", name, ours, peer_name="ViTE", peer=vite.get(work), goal=goal)


def run(bench: Bench) -> None:
    if not (bench.build / TIMER).exists():
        return
    time_window(bench, "the GC sample", bench.samples / "g1.log", ("bmu",))
    time_window(bench, "the usage sample", bench.samples / "faststat.log", ("usage",))
    time_window(bench, "a model sample", bench.samples / "models/scale_linear.node", ("perfmodel",))
    large = bench.from_corpus("starpu/gpu-large/paje.trace")
    if large:
        time_window(bench, "gpu-large, Paje", large, TRACE_TABS, against_vite=True)
