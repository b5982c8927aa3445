"""`activity`, beside starpu_workers_activity."""

import shutil

from harness import Bench, Word


def run(bench: Bench) -> None:
    samples = bench.from_corpus("starpu/gpu-large/activity.data")
    raw = bench.from_corpus("starpu/gpu-large/prof_file_user_0")
    if samples and raw:
        # The script writes beside its input, and older ones take no path with a slash.
        shutil.copyfile(samples, bench.work / "activity.data")
        peer = bench.time_peer(["starpu_workers_activity", "activity.data"])
        bench.command("`activity` to PDF", "gpu-large, samples", ["activity", samples, "-o", "a.pdf"],
                      "starpu_workers_activity", peer, "8")
        for extension in ("png", "svg", "eps", "csv"):
            bench.command(f"`activity` to {extension.upper()}", "gpu-large, samples",
                          ["activity", samples, "-o", f"a.{extension}"])
        bench.command("`activity` to PDF", "gpu-large, raw trace", ["activity", raw, "-o", "a.pdf"])

    def arguments(workers: int, count: int) -> list[Word]:
        path = bench.generate(f"{workers}-{count}.data", [bench.tool("gen-activity"), workers, count])
        return ["activity", path, "-o", "a.pdf"]

    bench.scaling("`activity` to PDF", "200 workers, 5,000 samples each", 5000,
                  lambda count: arguments(200, count))
    bench.scaling("`activity` to PDF", "100,000 workers", 100000, lambda count: arguments(count, 5))
