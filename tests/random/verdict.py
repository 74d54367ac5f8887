"""Compares each way of running programs with the interpreter, and makes a failing program small."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

from program import Program, Statement
from ways import INTERPRETED, Broken, Outcome, Outcomes, Runner, Way


@dataclass
class Failure:
    programs: list[Program]  # one, unless it fails only in company
    way: Way
    kind: str  # what shrinking must preserve
    detail: str


def first_difference(expected: str, actual: str) -> str:
    pairs = itertools.zip_longest(expected.split("\n"), actual.split("\n"), fillvalue="")
    wanted, got = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    return f"expected {wanted[:150]!r}, got {got[:150]!r}"


def disagreement(way: Way, expected: Outcome, actual: Outcome) -> tuple[str, str] | None:
    """Its kind and its details."""
    if actual.races:
        return "a race", actual.races[0]
    if (expected.failed_at is None) != (actual.failed_at is None):
        return "a wrong error", f"expected {expected.message!r}, got {actual.message!r}"
    if expected.failed_at != actual.failed_at and not way.from_listing:
        return "an error on a wrong line", f"{expected.failed_at!r}, not {actual.failed_at!r}"
    # What the FORALL that fails has printed so far may or may not appear.
    output = actual.output if expected.failed_at is None else actual.output[: len(expected.output)]
    if output != expected.output:
        return "wrong output", first_difference(expected.output, output)
    return None


def compare(runner: Runner, way: Way, programs: list[Program], expected: Outcomes) -> list[Failure]:
    """Halves a module that is broken as a whole, until the programs to blame are found."""
    try:
        runs = runner.run(way, programs)
    except Broken as broken:
        middle = len(programs) // 2
        halves = [programs[:middle], programs[middle:]] if middle else []
        found = [each for half in halves for each in compare(runner, way, half, expected)]
        kind = re.sub(r"[\d_]+", "", str(broken))[:70]
        return found or [Failure(programs, way, kind, f"{way.name}: {broken}")]
    failures = []
    for program in programs if way != INTERPRETED else []:
        for run, outcomes in runs.items():
            if problem := disagreement(way, expected[program.number], outcomes[program.number]):
                failures.append(Failure([program], way, problem[0], f"{run}: {': '.join(problem)}"))
                break
    return failures


def judge(runner: Runner, ways: Sequence[Way], programs: list[Program]) -> list[Failure]:
    """A program that fails in one way is not tried in the later ones."""
    try:
        expected = runner.run(INTERPRETED, programs)[INTERPRETED.name]
    except Broken:
        failures = compare(runner, INTERPRETED, programs, {})
        rest = survivors(programs, failures)
        return failures + (judge(runner, ways, rest) if rest and failures else [])
    failures = []
    for way in ways:
        if rest := survivors(programs, failures):
            failures += compare(runner, way, rest, expected)
    return failures


def survivors(programs: list[Program], failures: list[Failure]) -> list[Program]:
    failed = {program.number for failure in failures for program in failure.programs}
    return [program for program in programs if program.number not in failed]


def shrink(runner: Runner, failure: Failure) -> Failure:
    """Deletes each statement, or puts its own statements in its place, if the failure stays."""
    (program,) = failure.programs

    def again() -> Failure | None:
        found = judge(runner, [failure.way], [program])
        return next((f for f in found if (f.way, f.kind) == (failure.way, failure.kind)), None)

    done: list[object] = []
    while body := next((b for b in program.bodies() if b and not any(b is d for d in done)), None):
        done.append(body)
        at = 0
        while at < len(body):
            statement = body[at]
            inner = [part for part in statement.parts if isinstance(part, list)]
            for replacement in [list[Statement](), *inner]:
                body[at : at + 1] = replacement
                if smaller := again():
                    failure = smaller
                    break
                body[at : at + len(replacement)] = [statement]
            else:
                at += 1
    return failure
