"""Times `parc sim` beside `parc run --threads 1`: how much slower is a simulated program?"""

import argparse
import os
import subprocess

from sides import FOLDER, par_source, sizes_of

KERNELS = [
    "mandelbrot",
    "n-body",
    "matrix-product",
    "queens",
    "stencil-2d",
    "elimination",
    "sim/branches",
    "sim/fibonacci",
    "nets/string",
]


def processor_seconds(command: list[str]) -> float:
    """Wall-clock time would depend on what else the computer does."""
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"status {child.returncode}: {' '.join(command)}")
    return float(usage.ru_utime + usage.ru_stime)


def best_of(runs: int, command: list[str]) -> float:
    """The first run only fills the build cache."""
    return min([processor_seconds(command) for _ in range(runs + 1)][1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=KERNELS, help="such as sim/branches")
    parser.add_argument("--parc", default="build/parc")
    parser.add_argument("--machines", nargs="+", default=["hypercube:16", "matisses"])
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    print(f"{'kernel':<16}{'one thread':>12}" + "".join(f"{m:>20}" for m in options.machines))
    for kernel in options.kernels:
        size = sizes_of(kernel)[-1]
        program = [str(par_source(kernel)), f"-I{FOLDER}", *([f"-D{size}"] if size else [])]
        plain = best_of(options.runs, [options.parc, "run", *program, "--threads", "1"])
        print(f"{kernel:<16}{plain:>10.3f} s", end="", flush=True)
        for machine in options.machines:
            seconds = best_of(options.runs, [options.parc, "sim", *program, "--machine", machine])
            print(f"{seconds:>11.3f} s{seconds / plain:>6.1f}x", end="", flush=True)
        print()


if __name__ == "__main__":
    main()
