"""Raw StarPU traces, tasks.rec, and the tasks and messages commands."""

from pathlib import Path

from harness import Bench


def cholesky(bench: Bench, tasks: int, workers: int = 32, ranks: int = 1, seed: int = 7) -> Path:
    """A folder with the raw traces of a simulated factorisation."""
    folder = bench.work / f"cholesky-{tasks}-{workers}-{ranks}-{seed}"
    bench.generate(f"{folder.name}.done",
                   [bench.tool("gen-fxt"), folder, tasks, workers, ranks, seed])
    return folder


def run_corpus(bench: Bench) -> None:
    raw = bench.from_corpus("starpu/gpu-large/prof_file_user_0")
    paje = bench.from_corpus("starpu/gpu-large/paje.trace")
    records = bench.from_corpus("starpu/gpu-large/tasks.rec")
    packed = bench.from_corpus("starpu/gpu-large/prof_file_user_0.xz")
    if not (raw and paje and records and packed):
        return
    bench.command("`states`", "gpu-large, raw", ["states", raw], "`pj_dump -q -n` on its Paje file",
                  bench.time_peer(["pj_dump", "-q", "-n", paje]), "25, in half the memory")
    bench.command("`states`", "gpu-large, raw, xz", ["states", packed], "`xz -t`",
                  bench.time_peer(["xz", "-t", packed]))
    bench.command("`tasks`", "gpu-large, raw", ["tasks", raw])
    bench.command("`tasks`", "gpu-large, tasks.rec", ["tasks", records])
    bench.command("`tasks`", "gpu-large, Paje and tasks.rec", ["tasks", paje, records])


def run(bench: Bench) -> None:
    run_corpus(bench)
    tasks = 1_000_000 if bench.full else 200_000
    for work, ranks, words in [
        ("`states`", 1, ["states"]),
        ("`states`", 16, ["states"]),
        ("`tasks`", 1, ["tasks"]),
        ("`tasks` to PDF", 1, ["tasks", "--by", "worker", "-o", "tasks.pdf"]),
        ("`tasks --each`", 1, ["tasks", "--each"]),
        ("`messages` to PNG", 16, ["messages", "-o", "messages.png"]),
    ]:
        name = f"{tasks:,} tasks, raw" + (f", {ranks} ranks" if ranks > 1 else "")
        bench.scaling(work, name, tasks,
                      lambda n: [*words, cholesky(bench, n, 16, ranks, seed=1)])
