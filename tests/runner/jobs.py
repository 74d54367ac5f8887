"""Finds the tests of each kind under some paths, and counts their results."""

import importlib
import re
import sys
import textwrap
import unittest
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from .command_case import CommandCase
from .expectations import SUFFIXES, Expectations
from .programs import ProgramTest
from .shell import ROOT, Failure, Result, Setup, Word, encode

JUDGE_TIME_LIMIT = 3600


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    report: str = ""

    def add(self, name: str, other: "Tally", verbose: bool) -> None:
        self.passed += other.passed
        self.failed += other.failed
        if other.failed:
            report = encode(other.report.rstrip()).decode(errors="replace")
            print(f"FAIL {name}\n{textwrap.indent(report, '    ')}", flush=True)
        elif verbose:
            print(f"ok   {name}", flush=True)


@dataclass(frozen=True)
class Job:
    name: str
    work: Callable[[], Tally]

    def run(self) -> Tally:
        try:
            return self.work()
        except (Failure, OSError) as problem:
            return Tally(failed=1, report=str(problem))


def tally_of(result: Result, passed: int, failed: int) -> Tally:
    """A program that ends badly, or that counts no test, has failed whatever else it says."""
    if result.status != 0 or passed == 0:
        failed = max(failed, 1)
    return Tally(passed, failed, result.output + result.errors)


def run_program(setup: Setup, path: Path) -> Tally:
    ProgramTest(setup, path).run()
    return Tally(passed=1)


def run_unit_program(setup: Setup, path: Path) -> Tally:
    result = setup.run([setup.build / "unit" / path.stem], ROOT, {"CK_TIMEOUT_MULTIPLIER": "10"})
    rows = re.findall(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", result.output)
    failed = sum(int(failures) + int(errors) for _, failures, errors in rows)
    return tally_of(result, sum(int(checks) for checks, _, _ in rows) - failed, failed)


def run_command_case(case: CommandCase) -> Tally:
    result = unittest.TestResult()
    case.run(result)
    problems = [f"{test}\n{trace}" for test, trace in result.errors + result.failures]
    return Tally(failed=1, report="\n".join(problems)) if problems else Tally(passed=1)


def run_judge(setup: Setup, judge: Path, family: str, count: int, jobs: int) -> Tally:
    command: list[Word] = [sys.executable, judge, "--parc", setup.parc, "--family", family]
    command += ["--seed", "1", "--distribute", "2"]
    command += ["--count", str(count), "--jobs", str(jobs), "--keep", setup.build / "random"]
    command += ["--ranks", *setup.ranks] if setup.ranks else []
    command += ["--machines", *setup.machines] if setup.machines else []

    def work() -> Tally:
        result = setup.run(command, ROOT, time_limit=JUDGE_TIME_LIMIT)
        counts = re.search(r"(\d+) passed, (\d+) failed\s*$", result.output)
        return tally_of(result, *(map(int, counts.groups()) if counts else (0, 0)))

    return Job(judge.name, work).run()


def command_jobs(setup: Setup, path: Path) -> Iterator[Job]:
    module = importlib.import_module(f"command.{path.stem}")
    for group in vars(module).values():
        if isinstance(group, type) and issubclass(group, CommandCase):
            for method in unittest.defaultTestLoader.getTestCaseNames(group):
                case = group(method, setup)
                yield Job(f"{path.relative_to(ROOT)} {method}", partial(run_command_case, case))


def jobs_in(setup: Setup, path: Path) -> Iterator[Job]:
    name = str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)
    if path.suffix in SUFFIXES and Expectations(path).is_test():
        yield Job(name, partial(run_program, setup, path))
    elif path.name.endswith("_test.c"):
        yield Job(name, partial(run_unit_program, setup, path))
    elif path.name.endswith("_test.py") and path.parent == ROOT / "tests" / "command":
        yield from command_jobs(setup, path)


def find_jobs(setup: Setup, paths: list[Path]) -> list[Job]:
    files = [file for path in paths for file in (sorted(path.rglob("*")) or [path])]
    return [job for file in files if file.is_file() for job in jobs_in(setup, file)]
