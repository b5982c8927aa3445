"""Usage logs, beside bottleneck2graph.rb when it lies next to the corpus."""

from pathlib import Path

from harness import Bench

DAY = 836_000


def run(bench: Bench) -> None:
    def logs(samples: int) -> list[Path]:
        return [bench.generate(f"{kind}-{samples}.log", [bench.tool("gen-usage"), kind, samples])
                for kind in ("faststat", "kvsp")]

    day = logs(DAY)
    script = bench.corpus.parent / "originals/bottleneck2graph.rb" if bench.corpus else None
    peer = None
    if script and script.exists() and bench.full:
        peer = bench.time(["env", "GNUTERM=pdfcairo", "ruby", script, *day])
    bench.command("`usage` to PDF", "a day", ["usage", *day, "-o", "u.pdf"], "The Ruby script", peer,
                  "150")
    for extension in ("png", "svg", "eps", "csv", "json"):
        bench.command(f"`usage` to {extension.upper()}", "a day",
                      ["usage", *day, "-o", f"u.{extension}"])
    bench.command("`usage --cycles`", "a day", ["usage", "--cycles", *day])
    bench.command("`usage --fold` to PDF", "a day", ["usage", "--fold", *day, "-o", "u.pdf"])
    bench.command("`usage` to PDF", "a minute", ["usage", *logs(600), "-o", "u.pdf"])
    bench.command("`info`", "a day", ["info", *day])
    bench.scaling("`usage` to PDF", "a day", DAY, lambda n: ["usage", *logs(n), "-o", "u.pdf"])
