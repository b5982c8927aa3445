"""perfmodel, beside starpu_perfmodel_plot and gnuplot."""

import shutil
from pathlib import Path
from typing import Optional

from harness import Bench, Measure


def models(bench: Bench, count: int, entries: int) -> Path:
    """A folder of models, laid out as StarPU's own."""
    name = f"models-{count}-{entries}"
    folder = bench.work / name / "codelets" / "45"
    bench.generate(f"{name}.done", [bench.tool("gen-models"), count, entries, folder])
    return folder


def time_original(bench: Bench, folder: Path, script: str) -> Optional[Measure]:
    if not (shutil.which("starpu_perfmodel_plot") and shutil.which("gnuplot")):
        return None
    return bench.time(["env", f"STARPU_PERF_MODEL_DIR={folder.parent.parent}",
                       "STARPU_HOSTNAME=host0", "sh", "-c", script])


def run(bench: Bench) -> None:
    # The original's script asks for EPS. For a PDF, only its terminal is changed.
    to_eps = "starpu_perfmodel_plot -s kernel0 && gnuplot starpu_kernel0.gp"
    to_pdf = ("starpu_perfmodel_plot -s kernel0 && "
              "sed 's/^set term.*/set term pdfcairo/' starpu_kernel0.gp | gnuplot")
    for entries in (10, 1000):
        folder = models(bench, 1, entries)
        peers = {"pdf": time_original(bench, folder, to_pdf),
                 "eps": time_original(bench, folder, to_eps)}
        for output in ("pdf", "eps", "png", "data"):
            bench.command(f"perfmodel to {output.upper()}", f"5 × {entries} entries",
                          ["perfmodel", folder / "kernel0.host0", "-o", f"model.{output}"],
                          "starpu_perfmodel_plot, gnuplot", peers.get(output),
                          "2 times" if output == "pdf" else "")

    bench.command("perfmodel -i to PDF", "the samples",
                  ["perfmodel", bench.samples / "models", "-i", bench.samples / "models-trace.xz",
                   "-o", "tasks.pdf"])
    bench.command("perfmodel -l", "1,000 models", ["perfmodel", "-l", models(bench, 1000, 10)],
                  goal="instant")
    bench.scaling("perfmodel --faults", "10,000 models", 10000,
                  lambda n: ["perfmodel", "--faults", models(bench, n, 10)])
    bench.scaling("perfmodel --speedups to PDF", "5 × 100,000 entries", 100000,
                  lambda n: ["perfmodel", "--speedups", models(bench, 1, n), "-o", "model.pdf"])
