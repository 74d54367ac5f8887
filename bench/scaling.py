#!/usr/bin/env python3
"""Times parc itself on generated programs of many shapes, at two sizes a factor of ten apart."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import SHAPES, Shape

TOLERATED_GROWTH = 25  # for ten times the size; caches alone can double the cost of a line
SHORTEST_TIME = 0.01  # below this, the clock's ticks decide


def cpu_time(command: list[str], status: int, limit: int) -> float:
    """The user and system time of one run; the limit if it is stopped there."""
    process = subprocess.Popen(["prlimit", f"--cpu={limit}", *command],
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, ending, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(ending)
    if process.returncode == -signal.SIGKILL:
        return limit
    if process.returncode != status:
        sys.exit(f"status {process.returncode} from: {' '.join(command)}")
    return float(usage.ru_utime + usage.ru_stime)


def measure(shape: Shape, command: str, arguments: argparse.Namespace, folder: Path) -> bool:
    """Prints one row, and says whether the growth is tolerable."""
    size = max(10, round(shape.size * arguments.scale * (1 if command == "check" else 0.1)))
    path = folder / shape.file
    times = []
    for count in size // 10, size:
        text = shape.write(count)
        path.write_text(text)
        words = [str(arguments.parc), command, str(path)]
        times.append(min(cpu_time(words, shape.status, arguments.limit)
                         for _ in range(arguments.repeats)))
    lines, growth = text.count("\n"), times[1] / max(times[0], SHORTEST_TIME)
    is_good = growth <= TOLERATED_GROWTH and times[1] < arguments.limit
    print(f"{shape.file:28}{command:8}{size:8}{times[0]:8.2f}{times[1]:8.2f}{growth:8.1f}"
          f"{lines / max(times[1], SHORTEST_TIME):10.0f}{'' if is_good else '  too steep'}",
          flush=True)
    return is_good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the shapes whose names hold one of these")
    parser.add_argument("--parc", type=Path, default=Path(__file__).parents[1] / "build/parc")
    parser.add_argument("--commands", default="check,explain,emit")
    parser.add_argument("--scale", type=float, default=1, help="multiplies all sizes")
    parser.add_argument("--repeats", type=int, default=3, help="the best of so many runs counts")
    parser.add_argument("--limit", type=int, default=20, help="seconds for one run")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the programs")
    arguments = parser.parse_args()
    print(f"{'shape':28}{'command':8}{'n':>8}{'n/10, s':>8}{'n, s':>8}{'growth':>8}{'lines/s':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        verdicts = [measure(shape, command, arguments, arguments.keep or Path(scratch))
                    for shape in SHAPES
                    if any(name in shape.file for name in arguments.names or [""])
                    for command in arguments.commands.split(",")]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
