"""Times commands beside their peers, and prints the tables of docs/performance.md."""

from __future__ import annotations

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence, Union

Word = Union[str, int, float, Path]
HEADER = ("Work", "Input", "Time", "Memory", "× read", "Peer", "Peer time", "Peer memory",
          "Ratio", "Goal")


@dataclass
class Measure:
    seconds: float
    peak_mb: Optional[float] = None


def format_time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def format_memory(measure: Optional[Measure]) -> str:
    return f"{measure.peak_mb:.0f} MB" if measure and measure.peak_mb else ""


def files_under(paths: Sequence[Path]) -> list[Path]:
    return [f for p in paths for f in (p.rglob("*") if p.is_dir() else [p]) if f.is_file()]


class Bench:
    """What a bench_*.py module's run() is given. Commands run in `work`, a scratch folder."""

    def __init__(self, build: Path, work: Path, corpus: Optional[Path], full: bool) -> None:
        self.build = build
        self.work = work
        self.corpus = corpus
        self.full = full  # also the rows that take minutes or gigabytes
        self.cli = build / "runlens-cli"
        self.samples = build / "samples"
        self.rows: list[Sequence[str]] = []

    def tool(self, name: str) -> Path:
        """A program built from tests/bench/NAME.c."""
        return self.build / "tests" / name

    def from_corpus(self, relative: str) -> Optional[Path]:
        """A corpus file, decompressed if it is kept as .xz; None without the corpus."""
        if not self.corpus:
            return None
        path = self.corpus / relative
        if path.exists():
            return path
        return self.generate(relative, ["xz", "-dc", f"{path}.xz"])

    def generate(self, name: str, command: Sequence[Word]) -> Path:
        """The file `name` in the scratch folder, holding the command's standard output."""
        path = self.work / name
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as file:
                subprocess.run([str(w) for w in command], stdout=file, check=True, cwd=self.work)
        return path

    def time(self, command: Sequence[Word]) -> Measure:
        """The best wall time of 9 runs: or of those that start within 2 s, or of 3 within 8 s."""
        report = self.work / "peak-memory"
        words = ["/usr/bin/time", "-f", "%M", "-o", str(report), *map(str, command)]
        best = Measure(float("inf"))
        first_start = time.perf_counter()
        for count in range(1, 10):
            start = time.perf_counter()
            done = subprocess.run(words, cwd=self.work, stdin=subprocess.DEVNULL,
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
            seconds = time.perf_counter() - start
            if done.returncode != 0:
                raise RuntimeError(f"{' '.join(words[5:])}: {done.stderr.decode(errors='replace')}")
            if seconds < best.seconds:
                best = Measure(seconds, int(report.read_text().split()[-1]) * 1024 / 1e6)
            if time.perf_counter() - first_start > (2 if count >= 3 else 8):
                break
        return best

    def time_peer(self, command: Sequence[Word]) -> Optional[Measure]:
        """None if the peer is not installed."""
        return self.time(command) if shutil.which(str(command[0])) else None

    def row(self, work: str, input_name: str, ours: Measure, inputs: Sequence[Path] = (),
            peer_name: str = "", peer: Optional[Measure] = None, goal: str = "") -> None:
        """Adds one row. `inputs` give the ratio to merely reading their bytes."""
        files = files_under(inputs)
        size = sum(f.stat().st_size for f in files)
        if files:
            input_name += f", {size / 1e6:.3g} MB" if size < 9.9e8 else f", {size / 1e9:.3g} GB"
        reading = self.time(["cat", *files]).seconds if files else None
        cells = (work, input_name, format_time(ours.seconds), format_memory(ours),
                 f"{ours.seconds / reading:.1f}" if reading else "", peer_name if peer else "",
                 format_time(peer.seconds) if peer else "", format_memory(peer),
                 f"{peer.seconds / ours.seconds:.1f}" if peer else "", goal)
        self.rows.append(cells)

    def command(self, work: str, input_name: str, arguments: Sequence[Word], peer_name: str = "",
                peer: Optional[Measure] = None, goal: str = "") -> Measure:
        """Times runlens-cli and adds its row. Arguments that are a Path are its inputs."""
        ours = self.time([self.cli, *arguments])
        inputs = [a for a in arguments if isinstance(a, Path)]
        self.row(work, input_name, ours, inputs, peer_name, peer, goal)
        return ours

    def scaling(self, work: str, input_name: str, size: int,
                arguments: Callable[[int], Sequence[Word]]) -> None:
        """Times runlens-cli on `size` and on a tenth of it. arguments(n) makes the input."""
        small = self.time([self.cli, *arguments(size // 10)])
        words = arguments(size)
        large = self.time([self.cli, *words])
        growth = (f"10 × input: {large.seconds / small.seconds:.1f} × time, "
                  f"{(large.peak_mb or 0) / (small.peak_mb or 1):.1f} × memory")
        self.row(work, input_name, large, [w for w in words if isinstance(w, Path)], goal=growth)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    """Leaves out the columns that no row fills."""
    filled = [i for i in range(len(HEADER)) if any(row[i] for row in rows)]
    for row in (HEADER, ["---"] * len(HEADER), *rows):
        print("| " + " | ".join(row[i] for i in filled) + " |", flush=True)


def main() -> None:
    """harness.py BUILD [--full] [AREA...]"""
    corpus = os.environ.get("RUNLENS_CORPUS")
    areas = [a for a in sys.argv[2:] if a != "--full"]
    areas = areas or sorted(p.stem[6:] for p in Path(__file__).parent.glob("bench_*.py"))
    for area in areas:
        print(f"\n## {area}\n", flush=True)
        with tempfile.TemporaryDirectory(prefix="runlens-bench-") as work:
            bench = Bench(Path(sys.argv[1]).resolve(), Path(work),
                          Path(corpus).resolve() if corpus else None, "--full" in sys.argv)
            importlib.import_module(f"bench_{area}").run(bench)
            print_table(bench.rows)


if __name__ == "__main__":
    main()
