"""timeline, beside pj_dump merely reading the trace; and the frames of the window."""

import subprocess
from pathlib import Path

from harness import Bench, Measure

SHAPES = {
    "few": "24 lanes",
    "bursts": "24 lanes in bursts",
    "many": "4,000 lanes",
    "deep": "32 levels deep",
}


def paje(bench: Bench, shape: str, count: int) -> Path:
    return bench.generate(f"{shape}-{count}.trace", [bench.tool("gen-paje"), shape, count])


def frames(bench: Bench, shape: str, count: int, name: str) -> None:
    output = subprocess.run([bench.tool("time-frames"), shape, str(count)], check=True,
                            capture_output=True, text=True).stdout
    found = {key: float(value) for key, value in map(str.split, output.splitlines())}
    size = (f"{found['peak_bytes_per_interval']:.1f} bytes an interval, "
            f"{found['index_bytes_per_interval']:.1f} of them index")
    bench.row("Timeline: first result", name, Measure(found["open"], found["peak_mb"]),
              goal=size if count >= 10_000_000 else "")
    bench.row("Timeline: frame, slowest zoom", name, Measure(found["frame"]), goal="16 ms")
    for key, work in (("zoom", "figures after a zoom"), ("select", "selection"), ("find", "find"),
                      ("hover", "hover"), ("overview", "overview strip")):
        if shape in ("many", "links") or (shape == "few" and count > 1_000_000):
            bench.row(f"Timeline: {work}", name, Measure(found[key]))


def run(bench: Bench) -> None:
    trace = bench.from_corpus("starpu/gpu-large/paje.trace")
    raw = bench.from_corpus("starpu/gpu-large/prof_file_user_0")
    if trace and raw:
        peer = bench.time_peer(["pj_dump", "-q", "-n", trace])
        for output in ("png", "pdf", "svg"):
            bench.command(f"timeline to {output.upper()}", "gpu-large, Paje",
                          ["timeline", trace, "-o", f"t.{output}"], "pj_dump -q -n", peer,
                          "15 times" if output == "png" else "")
        bench.command("timeline to PNG", "gpu-large, raw", ["timeline", raw, "-o", "t.png"],
                      "pj_dump -q -n", peer)
        bench.command("timeline with every panel and bound", "gpu-large, raw",
                      ["timeline", raw, "--critical-path", "--bounds", "--outliers", "--panel",
                       "ready,gflops,transfers,memory,iterations,breakdown", "-o", "t.png"])

    for shape, size in (("few", 5_000_000), ("lanes", 2_000_000), ("deep", 2_000_000),
                        ("links", 1_000_000), ("containers", 100_000), ("names", 1_000_000)):
        bench.scaling("timeline to PNG", f"{shape}, {size:,}", size,
                      lambda n: ["timeline", paje(bench, shape, n), "-o", "t.png"])

    large = 100_000_000 if bench.full else 10_000_000
    frames(bench, "few", 1_000_000, "1,000,000 intervals, 24 lanes")
    for shape, name in SHAPES.items():
        frames(bench, shape, large, f"{large:,} intervals, {name}")
    frames(bench, "links", 1_000_000, "1,000,000 links")
