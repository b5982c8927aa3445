"""Paje traces and pj_dump's rows: the states and dump commands."""

from pathlib import Path

from harness import Bench

SHAPES = {
    "few": "8 lanes",
    "lanes": "4,000 lanes",
    "containers": "a container per 10 states",
    "deep": "nested 200 deep",
    "links": "a link per state",
    "open-links": "all links open at once",
    "names": "a name per state",
    "reversed": "reversed time order",
}


def generated(bench: Bench, shape: str, count: int) -> Path:
    return bench.generate(f"{shape}-{count}.trace", [bench.tool("gen-paje"), shape, count, 7])


def run_corpus(bench: Bench) -> None:
    paje = bench.from_corpus("starpu/gpu-large/paje.trace")
    packed = bench.from_corpus("starpu/gpu-large/paje.trace.xz")
    if not (paje and packed):
        return
    reading = bench.time_peer(["pj_dump", "-q", "-n", paje])
    ours = bench.command("`states`", "gpu-large", ["states", paje], "`pj_dump -q -n`", reading,
                         "25, aim 40, in a quarter of the memory")
    if bench.full:
        bench.row("`states`", "gpu-large", ours, [paje], "`starpu_paje_state_stats`",
                  bench.time_peer(["starpu_paje_state_stats", paje]), "150")
    bench.command("`states`", "gpu-large, xz", ["states", packed], "`xz -t`",
                  bench.time_peer(["xz", "-t", packed]))
    for title, name, packer, peer in (("xz -T2", "blocks.xz", ["xz", "-1", "-T2"], ["xz", "-t", "-T0"]),
                                      ("zstd", "paje.zst", ["zstd"], ["zstd", "-t"]),
                                      ("gzip", "paje.gz", ["gzip"], ["gzip", "-t"])):
        packed = bench.generate(name, [*packer, "-c", paje])
        bench.command("`states`", f"gpu-large, {title}", ["states", packed],
                      f"`{' '.join(peer)}`", bench.time_peer([*peer, packed]))
    bench.command("`states --by worker --histogram` to PDF", "gpu-large",
                  ["states", "--by=worker", "--histogram=GEMM", paje, "-o", "states.pdf"])
    bench.command("`states --starpu-compat`", "gpu-large", ["states", "--starpu-compat", paje])
    bench.command("`dump`", "gpu-large", ["dump", paje], "`pj_dump -n`",
                  bench.time_peer(["pj_dump", "-n", paje]), "20")
    bench.command("`states`", "gpu-large, as pj_dump's rows",
                  ["states", bench.generate("rows.csv", [bench.cli, "dump", paje])])


def run(bench: Bench) -> None:
    run_corpus(bench)
    for shape in ("few", "lanes", "links") if bench.full else ("few",):
        trace = generated(bench, shape, 1_000_000)
        bench.command("`states`", f"1 million states, {SHAPES[shape]}", ["states", trace],
                      "`pj_dump -q -n`", bench.time_peer(["pj_dump", "-q", "-n", trace]))
    for shape, title in SHAPES.items():
        bench.scaling("`states`", f"1 million states, {title}", 1_000_000,
                      lambda n, shape=shape: ["states", generated(bench, shape, n)])
    bench.scaling("`dump`", "1 million states, 8 lanes", 1_000_000,
                  lambda n: ["dump", generated(bench, "few", n)])
    if bench.full:
        pipeline = f"'{bench.tool('gen-paje')}' few 190000000 | '{bench.cli}' states -"
        bench.row("`states` from a pipe, with the generator", "190 million states, 5 GB",
                  bench.time(["sh", "-c", pipeline]), goal="half the size in memory")
