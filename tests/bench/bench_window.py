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
    measures = {work: Measure(float(value)) for work, value in pairs}
    if "peak memory" in measures:
        measures[START].peak_mb = measures.pop("peak memory").seconds
    return measures


def time_window(bench: Bench, name: str, path: Path, tabs: tuple[str, ...],
                against_vite: bool = False) -> None:
    vite = measure(bench, path, "--vite") if against_vite and shutil.which("vite") else {}
    for work, ours in measure(bench, path, *tabs).items():
        goal = "50 ms" if "hold" in work else "10" if against_vite and work == START else ""
        bench.row(f"Window, {work}", name, ours, peer_name="ViTE", peer=vite.get(work), goal=goal)


def raw_run(bench: Bench, name: str, tasks: int, workers: int) -> Path:
    folder = bench.work / name
    folder.mkdir(parents=True)
    subprocess.run([bench.tool("gen-fxt"), folder, str(tasks), str(workers)], check=True)
    return folder


def time_extreme(bench: Bench, name: str, path: Path, tabs: tuple[str, ...],
                 goal: str = "") -> None:
    """Only the worst of each kind. The memory is the peak over all the work."""
    measures = measure(bench, path, *tabs)
    bench.row(f"Window, {START}", name, measures[START], goal=goal)
    for kind, limit in (("zoom and compute again", ""), ("longest hold", "50 ms")):
        seconds, work = max((m.seconds, work) for work, m in measures.items() if kind in work)
        bench.row(f"Window, {work}", name, Measure(seconds), goal=limit)


def time_extremes(bench: Bench) -> None:
    paje_tabs = ("timeline", "states", "summary")
    for name, tool, words, tabs, goal in (
        ("100,000 containers", "gen-paje", ("containers", 1_000_000), paje_tabs, ""),
        ("a million names", "gen-paje", ("names", 1_000_000), paje_tabs, ""),
        ("a million pauses", "gen-gc", ("jvm", 1_000_000), ("bmu",), ""),
        ("100,000 workers", "gen-activity", (100_000, 5), ("activity",), ""),
        ("190 million states, 5 GB", "gen-paje", ("few", 190_000_000), paje_tabs,
         "half the size in memory"),
    ):
        path = bench.generate("extreme", [bench.tool(tool), *words])
        time_extreme(bench, name, path, tabs, goal)
        path.unlink()
    time_extreme(bench, "a million tasks", raw_run(bench, "tasks", 1_000_000, 32), TRACE_TABS)


def run(bench: Bench) -> None:
    if not (bench.build / TIMER).exists():
        return
    time_window(bench, "the GC sample", bench.samples / "g1.log", ("bmu",))
    time_window(bench, "the usage sample", bench.samples / "faststat.log", ("usage",))
    time_window(bench, "a model sample", bench.samples / "models/scale_linear.node", ("perfmodel",))
    raw_run(bench, "pair/before", 100_000, 16)
    raw_run(bench, "pair/after", 100_000, 32)
    time_window(bench, "2 × 100,000 tasks", bench.work / "pair", ("compare",))
    large = bench.from_corpus("starpu/gpu-large/paje.trace")
    if large:
        time_window(bench, "gpu-large, Paje", large, TRACE_TABS, against_vite=True)
    if bench.full:
        time_extremes(bench)
