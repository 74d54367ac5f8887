"""The papers' figures that concern a network alone, from traffic that `parc net` routes."""

import math
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from parc import FOLDER, Parc, output_of
from rows import Row, compared, listed

SEEDS = range(1, 21)


def permutation_networks(parc: Parc) -> Iterator[Row]:
    for k, stages in (2, 15), (16, 3):
        runs = [parc.net(f"benes:256,k={k}", "--route", "random", "--seed", s) for s in SEEDS]
        links = [Counter(hop for p in run["paths"] for hop in zip(p, p[1:])) for run in runs]
        yield compared(
            f"Benes, 256 ports, k = {k}: stages on a path; most on a link, in 20 permutations",
            [stages, 1],
            [len(runs[0]["paths"][0]) - 2, max(max(loads.values()) for loads in links)],
        )
    crossbars = {name for path in runs[0]["paths"] for name in path[1:-1]}
    yield compared("Crossbars that a permutation passes, k = 16", [48], [len(crossbars)])
    stream = parc.route("saarbruecken", "random", "--size", 10**7)
    yield compared("`saarbruecken`: MB/s of every port at once", [24], [10**7 / stream["time"]], 4)
    grids = "mesh:16x16", "mesh:4x64", "torus:8x32"
    yield compared(
        "Hops between neighbours of grids of 16×16, 4×64 and (closed) 8×32 on `hypercube:256`",
        [1, 1, 1],
        [parc.route("hypercube:256", grid)["max_hops"] for grid in grids],
    )
    for name, keys in ("dead crossbar", ""), ("dead crossbar and a spare", ",spare_switches=1"):
        run = parc.route("saarbruecken" + keys, "random", "--fail", "switch=1.3")
        yield compared(f"Rounds of a permutation with a {name}", [1], [run["rounds"]])


# ---- De Bruijn

DISTANCES = {
    (8, 2): [3, 2.107143],
    (100, 2): [7, 5.170303],
    (256, 2): [8, 6.416973],
    (260, 2): [9, 6.460024],
    (256, 4): [4, 3.598529],
    (1024, 2): [10, 8.377182],
}
MOORE_BOUND = 6.062745  # for 256 nodes and d = 2


def de_bruijn_distances(parc: Parc) -> Iterator[Row]:
    for (nodes, d), expected in DISTANCES.items():
        # No buffer fills, so no packet takes a detour.
        run = parc.route(f"debruijn:{nodes},d={d},buffer=1000000", "all-to-all")
        figure = f"De Bruijn, N = {nodes}, d = {d}: most and mean hops in an all-to-all"
        yield compared(figure, expected, [run["max_hops"], run["mean_hops"]])
        if (nodes, d) == (256, 2):
            excess = run["mean_hops"] / MOORE_BOUND - 1
            figure = f"That mean over the Moore bound, {MOORE_BOUND}"
            yield Row(figure, "5%", f"{excess:.1%}", round(excess, 2) == 0.05)


def triton_packets(parc: Parc) -> Iterator[Row]:
    pair = "triton1:2,spares=0"
    yield compared(
        "`triton1`: packets for 506 and 507 bytes",
        [1, 2],
        [parc.route(pair + ",th=1,tb=0", "ring:2", "--size", n)["time"] for n in (506, 507)],
    )
    for figure, spec, pattern in (
        ("Million 4-byte packets a second from a node to its neighbour", pair, "ring:2"),
        ("The same while all 256 nodes send to all", "triton1", "all-to-all"),
    ):
        run = parc.route(spec, pattern, "--size", 4)
        yield compared(figure, [0.8], [run["delivered"] / run["nodes"] / run["time"]], 2)
    run = parc.route("triton1,buffer=2", "all-to-all", "--size", 4)
    figure = "Packets of that all-to-all that arrive if a buffer holds only 2"
    yield compared(figure, [256 * 255], [run["delivered"]])


def triton_delays(parc: Parc) -> Iterator[Row]:
    def random_mean(spec: str, name: str) -> float:
        runs = (parc.route(spec, "random", "--size", 4, "--seed", seed) for seed in SEEDS)
        return mean(float(run[name]) for run in runs)

    sizes = 32, 128, 512, 2048, 8192
    steps = [random_mean(f"triton1:{n},spares=0", "mean_time") for n in sizes]
    slopes = [(after - before) / 2 for before, after in zip(steps, steps[1:])]
    yield Row(
        f"Mean delay in µs of random permutations on {listed(list(sizes))} nodes",
        "grows as log N",
        listed(steps, 3),
        math.isclose(min(slopes), max(slopes), rel_tol=0.25),
    )
    spec = "triton1,spares=0"
    random = random_mean(spec, "time")
    for pattern in "bit-reversal", "transpose", "butterfly", "shuffle":
        ratio = parc.route(spec, pattern, "--size", 4)["time"] / random
        figure = f"Time of `{pattern}` over that of a random permutation, 256 nodes"
        yield Row(figure, "at most 1", f"{ratio:.2f}", ratio <= 1)


# ---- MATISSES


def barriers(parc: Parc) -> Iterator[Row]:
    for figure, spec, steps in (
        ("Global OR along 16 nodes with a chain each way, in τ", "line:16", 15),
        ("The same with one chain and a return wire", "line:16,chains=1", 30),
        ("Global OR on the 8×8 mesh of `matisses`, in τ", "matisses", 7 + 7),
    ):
        yield compared(figure, [steps], [parc.net(spec + ",tau=1")["barrier_time"]])
    support = parc.executable.resolve().parent / "lib/parc"
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "fuzzy"
        sources = FOLDER / "fuzzy.c", support / "libpar.a"
        output_of("cc", "-I", support / "include", *sources, "-lm", "-o", program)
        waits = [float(word) for word in output_of(program).split()]
    figure = (
        "Longest wait at a fuzzy barrier of 16 nodes, one of them 100 τ late: with no work inside"
        " it, with enough, and if the late node withdraws"
    )
    yield compared(figure, [100 + 15, 0, 14], waits)


# ---- The dragon net


def share_in_one_half(n: int, nodes: list[int]) -> float:
    """Of the cells of a torus: those whose data all travel in one half of the cycle of phases.

    Each node halves the cycle where that suits it best.
    """
    order = [step ^ step >> 1 for step in range(n)]
    needs: list[list[list[int]]] = [[] for _ in range(n)]
    for cell, node in enumerate(nodes):
        i, j = divmod(cell, n)
        around = (i, j + 1), (i, j - 1), (i + 1, j), (i - 1, j)
        needs[node].append([order.index(node ^ nodes[a % n * n + b % n]) for a, b in around])

    def share(cells: list[list[int]], cut: int) -> float:
        return mean(len({(step - cut) % n < n // 2 for step in steps}) == 1 for steps in cells)

    return mean(max(share(cells, cut) for cut in range(n)) for cells in needs)


def dragon_net(parc: Parc) -> Iterator[Row]:
    for figure, run, phases in (
        ("All-to-all", parc.route("dragon:8", "all-to-all"), 8),
        ("A permutation of streams", parc.route("dragon:8", "random", "--size", 10**6), 2 * 8),
    ):
        figure += " on `dragon:8`: phases; most messages on a link"
        yield compared(figure, [phases, 1], [run["rounds"], run["max_link_load"]])
    sizes = 4, 8, 16, 32
    for grid, whom in ("torus", "each node"), ("mesh", "each other node"):
        runs = [parc.net(f"dragon:{n}", "--route", f"{grid}:{n}x{n}") for n in sizes]
        cells = [set(Counter(run["assignment"]).values()) for run in runs]
        figure = f"Cells of an n×n {grid} on each node, n = {listed(list(sizes))}"
        yield compared(figure, list(sizes), [max(counts) for counts in cells])
        counts = []
        for n, run in zip(sizes, runs):
            sent = Counter((path[0], path[-1]) for path in run["paths"])
            pairs = [(a, b) for a in range(n) for b in range(n) if grid == "torus" or a != b]
            counts += [sent[f"n{a}", f"n{b}"] for a, b in pairs]
        figure = f"Their neighbour cells on {whom}: fewest, most"
        yield compared(figure, [4, 4], [min(counts), max(counts)])
    for n in 8, 16:
        share = share_in_one_half(n, parc.route(f"dragon:{n}", f"torus:{n}x{n}")["assignment"])
        figure = f"Cells of the torus that need only one half of the phases, n = {n}"
        yield Row(figure, "all" if n == 8 else "", f"{share:.0%}", share == 1 if n == 8 else None)
