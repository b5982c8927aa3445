"""diagnose and compare, beside our own states, which diagnose may take twice as long as."""

from pathlib import Path

from bench_fxt import cholesky
from harness import Bench


def beside_states(bench: Bench, name: str, trace: Path) -> None:
    states = bench.time([bench.cli, "states", trace])
    bench.command("diagnose", name, ["diagnose", trace], "runlens-cli states", states, "0.5")


def run(bench: Bench) -> None:
    small = [bench.samples / "cholesky-dmdas", bench.samples / "cholesky-lws"]
    for output in ("json", "png", "pdf"):
        bench.command(f"diagnose to {output.upper()}", "560 tasks",
                      ["diagnose", small[1], "-o", f"summary.{output}"])
        bench.command(f"compare to {output.upper()}", "2 × 560 tasks",
                      ["compare", *small, "-o", f"compare.{output}"])

    for name, file in (("gpu-large, raw", "prof_file_user_0"), ("gpu-large, Paje", "paje.trace")):
        trace = bench.from_corpus(f"starpu/gpu-large/{file}")
        if trace:
            beside_states(bench, name, trace)
    beside_states(bench, "100,000 tasks, 32 workers", cholesky(bench, 100_000))
    beside_states(bench, "100,000 tasks, 16 ranks", cholesky(bench, 100_000, 4, 16))

    tasks = 1_000_000 if bench.full else 200_000
    # The factorisation on 32 workers is too near its area bound to be played again. This one is not.
    beside_states(bench, f"{tasks:,} tasks, 16 ranks", cholesky(bench, tasks, 4, 16))
    beside_states(bench, f"{tasks:,} tasks, 32 workers", cholesky(bench, tasks))
    bench.scaling("diagnose", f"{tasks:,} tasks", tasks, lambda n: ["diagnose", cholesky(bench, n)])
    bench.scaling("compare", f"2 × {tasks:,} tasks", tasks,
                  lambda n: ["compare", cholesky(bench, n), cholesky(bench, n, 24, seed=8)])
