"""The plot engine alone: frames, hovering and files, for each kind of layer."""

import subprocess

from harness import Bench, Measure

WORKS = ("Frame at the slowest zoom", "Hover", "PNG", "PDF", "SVG", "EPS")


def run(bench: Bench) -> None:
    output = subprocess.run([bench.tool("time-plot"), "1000000"], check=True, text=True,
                            stdout=subprocess.PIPE).stdout
    layers = {line.split()[0]: [float(word) for word in line.split()[1:]]
              for line in output.splitlines()}
    for layer, seconds in layers.items():
        bench.row(WORKS[0], f"a million items: {layer}", Measure(seconds[0]), goal="16 ms")
    for index, work in list(enumerate(WORKS))[1:]:
        seconds, layer = max((seconds[index], layer) for layer, seconds in layers.items())
        bench.row(f"{work}, slowest layer", f"a million items: {layer}", Measure(seconds))
