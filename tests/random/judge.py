#!/usr/bin/env python3
"""Runs random Par programs in every way that parc has, and checks that all print the same bytes.

The reference is the interpreter. A program that fails is made as small as it can be, and saved.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import fortran.statements
import net_programs
from generator import FEATURES, generate
from program import Program
from verdict import Failure, judge, shrink
from ways import WAYS, Runner, Way, on_machines, on_ranks


@dataclass(frozen=True)
class Family:
    generate: Callable[[argparse.Namespace, int], Program]
    skipped_ways: tuple[str, ...]


FAMILIES = {
    "modula": Family(lambda given, n: generate(given.seed, n, given.feature), ("gfortran",)),
    "nets": Family(lambda given, n: net_programs.generate(given.seed, n), ("gfortran",)),
    "fortran": Family(
        lambda given, n: fortran.statements.generate(given.seed, n), ("listing", "listing-races")
    ),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    names = [way.name for way in WAYS]
    add = parser.add_argument
    add("--parc", type=Path, default=Path("build/parc"), help="the compiler")
    add("--family", choices=FAMILIES, default="modula", help="which programs")
    add("--seed", type=int, default=1, help="with a program's number, it decides that program")
    add("--first", type=int, default=0, help="the number of the first program")
    add("--count", type=int, default=300, help="how many programs")
    add("--jobs", type=int, default=2, help="how many modules at once")
    add("--batch", type=int, default=50, help="how many programs share a module")
    add("--optimise", type=int, default=3, metavar="N", help="let cc optimise one module in N")
    add("--distribute", type=int, default=1, metavar="N", help="distribute one module in N")
    add("--ways", nargs="+", choices=names, default=names, help="what to compare")
    add("--ranks", nargs="+", metavar="N", help="other counts for the way mpi")
    add("--machines", nargs="+", metavar="SPEC", help="other machines for the way sim")
    add("--feature", nargs="+", choices=FEATURES, default=[], help="give each Modula one these")
    add("--shrink", type=int, default=3, metavar="N", help="shrink N failures of each kind")
    add("--keep", type=Path, help="the folder for failing programs; by default beside parc")
    add("--print", action="store_true", help="print the programs, and run nothing")
    arguments = parser.parse_args()
    for name in ["count", "jobs", "batch", "optimise", "distribute"]:
        if getattr(arguments, name) < 1:
            parser.error(f"--{name} must be at least 1")
    if not arguments.print and not arguments.parc.is_file():
        parser.error(f"there is no compiler at {arguments.parc}")
    return arguments


def chosen_ways(arguments: argparse.Namespace, family: Family) -> list[Way]:
    ways = {way.name: way for way in WAYS}
    if arguments.ranks:
        ways["mpi"] = on_ranks(arguments.ranks)
    if arguments.machines:
        ways["sim"] = on_machines(arguments.machines)
    return [ways[name] for name in ways if name in set(arguments.ways) - set(family.skipped_ways)]


def save(failure: Failure, runner: Runner, folder: Path, seed: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    first = failure.programs[0]
    path = folder / f"seed{seed}-{first.number}{first.suffix}"
    path.write_text(first.module_text(failure.programs))
    flags = "" if runner.optimises else " (CFLAGS=-O0)"
    print(f"FAIL {path}{flags}\n  {failure.detail}", flush=True)


def main() -> int:
    arguments = parse_arguments()
    numbers = range(arguments.first, arguments.first + arguments.count)
    family = FAMILIES[arguments.family]

    def programs(wanted: range) -> list[Program]:
        return [family.generate(arguments, number) for number in wanted]

    if arguments.print:
        everything = programs(numbers)
        print(everything[0].module_text(everything), end="")
        return 0
    parc: Path = arguments.parc.resolve()
    ways = chosen_ways(arguments, family)
    cache = tempfile.TemporaryDirectory(prefix="parc-random-")
    kinds: list[tuple[str, str]] = []

    def judge_batch(batch: int) -> int:
        mine = numbers[batch * arguments.batch :][: arguments.batch]
        runner = Runner(parc, Path(cache.name), optimises=batch % arguments.optimise == 0)
        tried = [way for way in ways if not way.commands or batch % arguments.distribute == 0]
        failures = judge(runner, tried, programs(mine))
        for failure in failures:
            kind = (failure.way.name, failure.kind)
            kinds.append(kind)
            if len(failure.programs) == 1 and kinds.count(kind) <= arguments.shrink:
                failure = shrink(runner, failure)
            save(failure, runner, arguments.keep or parc.parent / "random", arguments.seed)
        return sum(len(failure.programs) for failure in failures)

    with cache, ThreadPoolExecutor(arguments.jobs) as pool:
        failed = sum(pool.map(judge_batch, range(-(-arguments.count // arguments.batch))))
    print(f"{arguments.count - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
