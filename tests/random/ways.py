"""The ways of running a module of programs, and what each program did in each."""

import functools
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from program import Program

TIME_LIMIT = 300  # seconds; only a hang takes that long
SOURCE = "random.par"
GFORTRAN = ["gfortran", "-w", "-ffree-line-length-none", "-fcheck=bounds"]
MESSAGE = re.compile(r"random\.\w+:(\d+):\d+: ([a-z ]+): (.*)\n")
SUMMARY = re.compile(r"parc: found \d+ races?\n|machine: \S+, with \d+ nodes?\n(?s:.*)")


class Broken(Exception):
    """A whole module could not be built or run."""


@dataclass(frozen=True)
class Outcome:
    output: str
    failed_at: str | None  # the text of the line that a run-time error names
    message: str
    races: tuple[str, ...]


@dataclass(frozen=True)
class Way:
    name: str
    from_listing: bool = False  # by way of `emit --stage async`
    options: tuple[str, ...] = ()
    threads: tuple[int, ...] = ()  # none for the interpreter
    may_optimise: bool = False
    by_gfortran: bool = False
    commands: tuple[tuple[str, ...], ...] = ()  # of parc, if it must start the program itself


def on_machines(machines: Sequence[str]) -> Way:
    return Way("sim", commands=tuple(("sim", "--machine", machine) for machine in machines))


def on_ranks(counts: Sequence[str]) -> Way:
    start = ("run", "--target", "mpi", "--threads", "2", "--ranks")
    return Way("mpi", commands=tuple((*start, count) for count in counts), may_optimise=True)


INTERPRETED = Way("interp")
WAYS = [
    Way("races", options=("--races",)),
    Way("compiled", threads=(1, 2, 3, 7), may_optimise=True),
    Way("no-elim", options=("--no-elim",), threads=(2,)),
    Way("listing-races", from_listing=True, options=("--races",)),
    Way("listing", from_listing=True, threads=(3,)),
    Way("gfortran", by_gfortran=True),
    on_machines(["ring:3", "mesh:2x4"]),
    on_ranks(["3"]),
]

Outcomes = dict[int, Outcome]  # by program number


def outcome_of(text: str, source: list[str]) -> Outcome:
    messages = MESSAGE.findall(text)
    errors = [(source[int(line) - 1], rest) for line, kind, rest in messages if "error" in kind]
    # Lowering may leave stores of one value to collide.
    races = [rest for _, kind, rest in messages if kind == "race" and "same value" not in rest]
    failed_at, message = errors[0] if errors else (None, "")
    return Outcome(SUMMARY.sub("", MESSAGE.sub("", text)), failed_at, message, tuple(races))


@dataclass(frozen=True)
class Runner:
    parc: Path
    cache: Path
    optimises: bool  # the C compiler, in the way that is there for the vector loops

    def execute(
        self, command: Sequence[str | Path], folder: Path, text: str = "", **variables: str
    ) -> tuple[int, str]:
        variables |= {"PARC_VERIFY": "1", "XDG_CACHE_HOME": str(self.cache)}
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=os.environ | variables,
                input=text,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                timeout=TIME_LIMIT,
            )
        except subprocess.TimeoutExpired:
            raise Broken(f"no end within {TIME_LIMIT} s") from None
        return done.returncode, done.stdout

    def prepare(self, folder: Path, *arguments: str, **variables: str) -> None:
        status, text = self.execute([self.parc, *arguments], folder, **variables)
        if status != 0:
            lines = [line for line in text.splitlines() if "warning" not in line]
            reason = next((line for line in lines if "error" in line), "".join(lines[:1]))
            raise Broken(f"parc {arguments[0]} ends with status {status}: {reason}")

    @functools.lru_cache(maxsize=16)  # two ways need it
    def listing_of(self, text: str) -> str:
        with tempfile.TemporaryDirectory(prefix="parc-random-") as name:
            folder = Path(name)
            (folder / SOURCE).write_text(text)
            self.prepare(folder, "emit", SOURCE, "--stage", "async", "-o", "listing.par")
            return (folder / "listing.par").read_text()

    def run_all(
        self, command: Sequence[str | Path], source: Path, numbers: list[int], **variables: str
    ) -> Outcomes:
        """Starts the module again after each program that ends in an error."""
        lines = source.read_text().splitlines()
        outcomes: Outcomes = {}
        while left := [number for number in numbers if number not in outcomes]:
            status, text = self.execute(command, source.parent, f"{left[0]}\n", **variables)
            pieces = re.split(r"\n#(\d+)\n", text)
            found = {int(n): outcome_of(t, lines) for n, t in zip(pieces[1::2], pieces[2::2])}
            has_error = any(outcome.failed_at is not None for outcome in found.values())
            if left[0] not in found or status not in ((3, 4) if has_error else (0, 4)):
                reason = next((line for line in text.splitlines() if "error" in line), text[-200:])
                raise Broken(f"a run ends with status {status}: {reason}")
            outcomes |= found
        return outcomes

    def run(self, way: Way, programs: Sequence[Program]) -> dict[str, Outcomes]:
        """The outcomes of each run that belongs to a way, by a description of that run."""
        numbers = [program.number for program in programs]
        with tempfile.TemporaryDirectory(prefix="parc-random-") as name:
            folder = Path(name)
            source = (folder / SOURCE).with_suffix(programs[0].suffix)
            text = programs[0].module_text(programs)
            source.write_text(self.listing_of(text) if way.from_listing else text)
            if way.by_gfortran:
                status, messages = self.execute([*GFORTRAN, source, "-o", "program"], folder)
                if "internal compiler error" in messages:
                    print(f"gfortran crashes, and does not judge {numbers[0]} to {numbers[-1]}")
                    return {}
                if status != 0:
                    raise Broken(f"gfortran ends with status {status}: {messages[-200:]}")
                return {way.name: self.run_all([folder / "program"], source, numbers)}
            flags = "" if self.optimises and way.may_optimise else "-O0"
            variables = {"CFLAGS": flags, "PAR_GRAIN": "0"}
            if way.commands:
                return {
                    " ".join(words): self.run_all(
                        [self.parc, *words, source.name], source, numbers, **variables
                    )
                    for words in way.commands
                }
            if not way.threads:
                command: list[str | Path] = [self.parc, "interp", source.name, *way.options]
                return {way.name: self.run_all(command, source, numbers)}
            self.prepare(folder, "build", source.name, "-o", "program", *way.options, **variables)
            return {
                f"{way.name} at {count} threads": self.run_all(
                    [folder / "program"], source, numbers, PAR_THREADS=str(count), **variables
                )
                for count in way.threads
            }
