#!/usr/bin/env python3
"""Measures two MPI ranks, and lets the simulator predict the stencil on tori of such nodes.

ts and tb are fitted to the hops of token-ring.par, and op to a step of scaling.par.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
TOKEN_BYTES = [8, 128, 2048, 32768, 524288]
TORUS_SIDES = [2, 4, 8, 16, 32, 64]
GRIDS = [4096, 512]  # the first is that of scaling.par
RUNS = 3
MPIRUN = "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1 -n 2"


def microseconds(*command: str | Path) -> float:
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(f"predict: {command[0]} failed\n{done.stderr}")
    return float(done.stdout)


def measure(given: argparse.Namespace, name: str, definition: str) -> float:
    with tempfile.TemporaryDirectory(dir=".") as folder:  # which other machines may share
        executable = Path(folder) / "program"
        build = [given.parc, "build", "--target", "mpi", FOLDER / name, "-D", definition]
        subprocess.run([*build, "-o", executable], check=True)
        command: list[str | Path] = [*shlex.split(given.mpirun), "env", "PAR_THREADS=1", executable]
        return min(microseconds(*command) for _ in range(RUNS))


def simulate(given: argparse.Namespace, machine: str, grid: int) -> float:
    source = FOLDER / "scaling.par"
    return microseconds(given.parc, "sim", source, "-D", f"N={grid}", "--machine", machine)


def fit_line(times: dict[int, float]) -> tuple[float, float]:
    """ts and tb with the least squares of the relative errors, so that short tokens count too."""
    rows = [(1 / time, size / time) for size, time in times.items()]
    aa, ab, bb = (sum(row[j] * row[k] for row in rows) for j, k in [(0, 0), (0, 1), (1, 1)])
    a, b = (sum(row[k] for row in rows) for k in (0, 1))
    determinant = aa * bb - ab * ab
    return (a * bb - b * ab) / determinant, (b * aa - a * ab) / determinant


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parc", type=Path, default=FOLDER.parents[1] / "build" / "parc")
    parser.add_argument("--mpirun", default=MPIRUN, help="the command that starts two ranks")
    given = parser.parse_args()

    hops = {size: measure(given, "token-ring.par", f"Bytes={size}") for size in TOKEN_BYTES}
    ts, tb = fit_line(hops)
    print("| Token, bytes | Measured hop, µs | Fitted, µs |\n|--:|--:|--:|")
    for size, time in hops.items():
        print(f"| {size:,} | {time:.2f} | {ts + size * tb:.2f} |")

    step = measure(given, "scaling.par", "Steps=20")
    op = step / simulate(given, "ring:2,op=1,ts=0,th=0,tb=0,tau=0", GRIDS[0])
    keys = f"ts={ts:.3g},tb={tb:.3g},op={op:.3g},th=0,tau=0,switching=cut"
    print(f"\nA step takes {step:,.0f} µs on two ranks. The machines are torus:NxN,{keys}\n")
    heads = "".join(f" {size}², µs a step | Speed-up |" for size in GRIDS)
    print(f"| Nodes |{heads}\n|--:|{'--:|--:|' * len(GRIDS)}")
    alone = {size: simulate(given, f"ring:1,{keys}", size) for size in GRIDS}
    for side in TORUS_SIDES:
        times = {size: simulate(given, f"torus:{side}x{side},{keys}", size) for size in GRIDS}
        cells = "".join(f" {time:,.1f} | {alone[n] / time:,.0f} |" for n, time in times.items())
        print(f"| {side * side:,} |{cells}", flush=True)


if __name__ == "__main__":
    main()
