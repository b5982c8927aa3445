"""bmu, pauses, check and report."""

from pathlib import Path

from harness import Bench

MILLION = 1_000_000


def run(bench: Bench) -> None:
    def log(layout: str, count: int) -> Path:
        return bench.generate(f"{layout}-{count}.log", [bench.tool("gen-gc"), layout, count])

    for layout in ("jvm", "jvm-dated", "jvm8", "node", "dart"):
        bench.command("bmu", f"{layout}, a million pauses", ["bmu", log(layout, MILLION)],
                      goal="about 1 s")
    bench.scaling("bmu", "jvm, a million pauses", MILLION, lambda n: ["bmu", log("jvm", n)])
    bench.command("pauses", "-Xlog:gc*", ["pauses", log("jvm-detailed", 110_000)], goal="under 1 s")

    for command, *options in (
        ("bmu", "--worst", "100"),
        ("bmu", "-o", "bmu.pdf"),
        ("pauses", "--each"),
        ("pauses", "-o", "pauses.png"),
        ("check", "--min", "bmu:1000=0.1", "--max", "max_pause_ms=100"),
        ("report", "-o", "report.pdf"),
    ):
        bench.command(" ".join([command, *options[:2]]), "jvm, a million pauses",
                      [command, log("jvm", MILLION), *options])

    trace = bench.from_corpus("starpu/gpu-large/prof_file_user_0")
    if trace:
        bench.command("report", "gpu-large, raw", ["report", trace, "-o", "report.pdf"])
        bench.command("check", "gpu-large, raw", ["check", trace, "--min", "efficiency=0"])
