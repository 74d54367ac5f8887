#!/usr/bin/env python3
"""Runs parc's tests: all of them, or those in the files and folders named. See docs/testing.md."""

import argparse
import math
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from runner.jobs import Job, Tally, find_jobs, run_judge
from runner.shell import ROOT, WAYS, Setup

JUDGE = ROOT / "tests" / "random"
RANDOM_FAMILIES = {"modula": 1.0, "fortran": 0.5, "nets": 0.1}  # as shares of --random


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[ROOT / "tests", ROOT / "samples"])
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where parc was built")
    # One more than the CPUs, since MPI sleeps while it starts and stops.
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)) + 1)
    parser.add_argument("--random", type=int, default=200, metavar="N", help="random programs")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS, help="for a program")
    parser.add_argument("--ranks", nargs="+", default=[], metavar="N", help="for the way mpi")
    parser.add_argument("--machines", nargs="+", default=[], metavar="SPEC", help="for the way sim")
    parser.add_argument("-v", "--verbose", action="store_true", help="name passing tests too")
    arguments = parser.parse_args()
    for path in [arguments.build / "parc", *arguments.paths]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    paths = [path.resolve() for path in arguments.paths]
    total = Tally()
    with tempfile.TemporaryDirectory(prefix="parc-tests-") as scratch:
        build = arguments.build.resolve()
        setup = Setup(build, Path(scratch), arguments.ways, arguments.ranks, arguments.machines)
        jobs = find_jobs(setup, paths)
        pool = ThreadPoolExecutor(arguments.jobs)
        try:
            for job, tally in zip(jobs, pool.map(Job.run, jobs)):
                total.add(job.name, tally, arguments.verbose)
        finally:
            pool.shutdown(cancel_futures=True)
        if arguments.random and any(JUDGE.is_relative_to(path) for path in paths):
            for family, share in RANDOM_FAMILIES.items():
                count = math.ceil(arguments.random * share)
                tally = run_judge(setup, JUDGE / "judge.py", family, count, arguments.jobs)
                total.add(f"tests/random {family}", tally, arguments.verbose)
    print(f"{total.passed} passed, {total.failed} failed")
    return 0 if total.passed and not total.failed else 1


if __name__ == "__main__":
    sys.exit(main())
