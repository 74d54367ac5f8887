"""The papers' figures that concern programs, from runs under `parc sim`."""

from collections.abc import Iterator

from parc import FOLDER, ROOT, Parc
from rows import Row, compared, listed

TS, TH, TB, D = 50, 2, 0.5, 4
P = 2**D
TIMES = f"ts={TS},th={TH},tb={TB},op=0,tau=0"
WORD = 4  # bytes
SHIFT, EXCHANGE = FOLDER / "shift.par", FOLDER / "exchange.par"


def broadcasts(parc: Parc) -> Iterator[Row]:
    sizes = [WORD, 1000 * WORD]
    words = [f"-DWords={n // WORD}" for n in sizes]
    ring = [parc.sim(SHIFT, f"ring:{P},{TIMES}", w)["time"] for w in words]
    yield compared(
        "a) Shifting on a ring, in µs: (P − 1)(ts + th + n·tb)",
        [(P - 1) * (TS + TH + n * TB) for n in sizes],
        ring,
    )
    cube = f"hypercube:{P},{TIMES}"
    expected = [D * (TS + TH) + (P - 1) * n * TB for n in sizes]
    yield compared(
        "b) Dimension exchange on a hypercube: d(ts + th) + (P − 1)·n·tb",
        expected,
        [parc.sim(EXCHANGE, cube, w)["time"] for w in words],
    )
    yield compared(
        "The same if a pair takes turns: twice that",
        [2 * time for time in expected],
        [parc.sim(EXCHANGE, cube, w, "-Dturns=2")["time"] for w in words],
    )
    runs = [parc.sim(EXCHANGE, f"ring:{P},{TIMES},switching=cut,map=identity", w) for w in words]
    small, large = (run["time"] for run in runs)
    yield Row(
        "c) Dimension exchange on a ring, cut-through",
        "below a), above a)",
        listed([small, large]),
        small < ring[0] and large > ring[1],
    )
    yield compared(
        "Its last step: hops; most messages on a link",
        [P / 2, P / 2],
        [runs[0]["max_hops"], runs[0]["max_link_load"]],
    )


def token_ring(parc: Parc) -> Iterator[Row]:
    sizes, laps = [4, 16, 64], 3
    program = ROOT / "samples/networks/token-ring.par"
    runs = [parc.sim(program, f"ring:{n},{TIMES}", f"-DP={n}", f"-DLaps={laps}") for n in sizes]
    yield compared(
        f"A token's time for a hop, on {listed(list(sizes))} nodes: ts + th + {WORD}·tb",
        [TS + TH + WORD * TB] * len(sizes),
        [run["time"] / (laps * n) for n, run in zip(sizes, runs)],
    )


def dead_node(parc: Parc) -> Iterator[Row]:
    program = ROOT / "samples/networks/token-ring.par"
    options = "-DP=16", "-DLaps=3"
    for spec in "saarbruecken,spares=1", "triton1":
        whole = parc.sim(program, spec, *options)
        broken = parc.sim(program, spec, *options, "--fail", "node=5@20")
        same = whole["output"] == broken["output"]
        yield Row(
            f"A node of `{spec}` dies: restarts; the output",
            "1; the same",
            f"{broken['restarts']}; {'the same' if same else 'another'}",
            same and broken["restarts"] == 1,
        )


def samd(parc: Parc) -> Iterator[Row]:
    def time(keys: str) -> float:
        return float(parc.sim(FOLDER / "branches.par", f"triton1:16,{keys}")["time"])

    overlapped = time("mode=mimd")
    turns, merged = (time(f"mode=simd,merge={choice}") / overlapped for choice in ("no", "yes"))
    figure = "A loop round two equal branches in SIMD mode, over its time in MIMD mode"
    yield Row(figure, "they take turns", f"{turns:.1f}", 1.5 < turns <= 2)
    figure = "The same with branch merging, if half of each is common"
    yield Row(figure, "that half runs once", f"{merged:.1f}", 1 < merged < turns)


def disks(parc: Parc) -> Iterator[Row]:
    sizes = [4, 16, 64, 256]
    runs = [parc.sim(FOLDER / "disks.par", f"triton1:{n},op=0") for n in sizes]
    rates = [run["disk_bytes"] / run["time"] for run in runs]
    yield Row(
        f"MB/s of writing an array on {listed(list(sizes))} nodes, to disks of 1 MB/s",
        "grows as the nodes",
        listed(rates, 3),
        rates[-1] / sizes[-1] > 0.5 * rates[0] / sizes[0],
    )


def partitions(parc: Parc) -> Iterator[Row]:
    program = FOLDER / "amdahl.par"
    meshes = {1: "1x1", 4: "2x2", 16: "4x4", 64: "8x8"}
    times = [parc.sim(program, f"matisses:{meshes[n]}", f"-DP={n}")["time"] for n in meshes]
    yield compared(
        "Speed-up with a tenth of serial work on 4, 16, 64 nodes: 1/(s + p/N)",
        [1 / (0.1 + 0.9 / n) for n in meshes if n > 1],
        [times[0] / time for time in times[1:]],
        3,
    )
    alone = parc.sim(SHIFT, "matisses:4x4")["time"]
    beside = "--beside", EXCHANGE, "--partition", "4x4@0x0", "--partition", "4x4@0x4"
    cut = parc.sim(SHIFT, "matisses:4x8", *beside)["partitions"][0]["time"]
    figure = "Time in a partition beside another program, over that on a mesh of its own"
    yield compared(figure, [1], [cut / alone])
