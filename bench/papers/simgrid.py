"""Compares the times of `parc net` on rings and tori with SimGrid's. Needs libsimgrid-dev and g++.

SimGrid routes a cut-through message itself, as one flow. It has no store-and-forward switching, so
such a message is one flow for each hop of parc's path.
"""

import math
import tempfile
from pathlib import Path

from parc import FOLDER, Parc, option_parser, output_of

TS, TH, TB, SIZE = 10, 1, 0.01, 1000
# The plain flow model, without corrections for TCP.
SETTINGS = ["network/model:CM02", "network/crosstraffic:0", "network/TCP-gamma:0"]
SETTINGS += ["surf/precision:1e-13"]
PLATFORM = """<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1"><zone id="world" routing="Full">
<cluster id="grid" topology="TORUS" topo_parameters="{extents}" prefix="n" suffix=""
 radical="0-{last}" speed="1f" bw="{bandwidth}Bps" lat="{latency}us" sharing_policy="SPLITDUPLEX"/>
</zone></platform>
"""
# Odd extents leave no doubt about the shorter way round.
MACHINES = {"ring:15": [15], "torus:7x7": [7, 7], "torus:5x5x5": [5, 5, 5]}
SEEDS = range(1, 11)


def difference(parc: Parc, scratch: Path, machine: str, switching: str, *route: object) -> float:
    """parc's time over SimGrid's, less 1."""
    spec = f"{machine},ts={TS},th={TH},tb={TB},switching={switching}"
    facts = parc.net(spec, "--size", SIZE, "--route", *route)
    paths = [path for path in facts["paths"] if len(path) > 1]
    stops = paths if switching == "store" else [[path[0], path[-1]] for path in paths]
    seconds = output_of(
        *(scratch / "simgrid", scratch / "platform.xml", SIZE, TS / 1e6),
        *(f"--cfg={setting}" for setting in SETTINGS),
        given="".join(" ".join(names) + "\n" for names in stops),
    )
    return round(float(facts["time"]) / (float(seconds) * 1e6) - 1, 9) + 0.0


def compare(parc: Parc, scratch: Path, machine: str, switching: str) -> str:
    extents = MACHINES[machine]
    nodes = math.prod(extents)
    platform = PLATFORM.format(
        extents=",".join(map(str, extents)), last=nodes - 1, bandwidth=1e6 / TB, latency=TH
    )
    (scratch / "platform.xml").write_text(platform)
    farthest = sum(extent // 2 * math.prod(extents[:axis]) for axis, extent in enumerate(extents))
    cells = []
    for destinations in (
        [farthest, *range(1, nodes)],
        [(node + 1) % nodes for node in range(nodes)],
        [(node + 3) % nodes for node in range(nodes)],
    ):
        (scratch / "pattern").write_text(" ".join(map(str, destinations)))
        cells.append(f"{difference(parc, scratch, machine, switching, scratch / 'pattern'):+.1%}")
    random = [difference(parc, scratch, machine, switching, "random", "--seed", s) for s in SEEDS]
    cells.append(f"{sum(random) / len(random):+.1%} ({min(random):+.1%} to {max(random):+.1%})")
    return f"| `{machine},switching={switching}` | {' | '.join(cells)} |"


def main() -> None:
    parc = Parc(option_parser(__doc__).parse_args().parc)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        source = FOLDER / "simgrid.cpp"
        output_of("g++", "-std=c++17", source, "-o", scratch / "simgrid", "-lsimgrid")
        print("| Machine | One message | Shift by 1 | Shift by 3 | Random: mean (range) |")
        print("|---|---|---|---|---|")
        for machine in MACHINES:
            for switching in "cut", "store":
                print(compare(parc, scratch, machine, switching), flush=True)


if __name__ == "__main__":
    main()
