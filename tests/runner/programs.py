"""Holds one program to its expectations, in every way that parc can run it."""

import difflib
import json
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from .expectations import Expectations, Mark
from .shell import Failure, Result, Setup, Word, encode

MESSAGE = re.compile(r"^(.+?):(\d+):\d+: (error|warning|runtime error): (.*)$", re.M)
VECTOR_LOOP = re.compile(r"\.(?:par|f|f90):(\d+):\d+: optimized: loop vectorized")
PARALLEL = re.compile(r"forall|parbegin", re.I)
ALWAYS_THREADED = {"PAR_GRAIN": "0"}
SHOWN_DIFFERENCES = 30
MACHINES = ["ring:3", "mesh:2x3", "hypercube:4", "hypercube:16", "debruijn:7"]
JOBS = [("1", "2"), ("2", "1"), ("2", "2"), ("3", "1"), ("3", "1"), ("4", "1")]  # ranks, threads

Choice = TypeVar("Choice")


def messages_in(errors: str, kind: str) -> list[tuple[Path, Mark]]:
    return [
        (Path(path), Mark(kind, int(line), text))
        for path, line, found, text in MESSAGE.findall(errors)
        if found == kind
    ]


def meets(message: Mark, mark: Mark) -> bool:
    return message.line == mark.line and mark.text in message.text


class ProgramTest:
    def __init__(self, setup: Setup, path: Path) -> None:
        self.setup = setup
        self.path = path
        self.expected = Expectations(path)
        self.parts = [path.with_name(name) for name in self.expected.words("with")]
        self.options = [*map(str, self.parts), *self.expected.words("options")]
        self.arguments = ["--", *self.expected.words("arguments")]
        self.program: list[Word] = [path, *self.options, *self.arguments]
        self.folder = setup.new_folder()

    def run(self) -> None:
        """Raises Failure at the first expectation that is not met."""
        if self.expected.of("error", "warning") or self.expected.status() == 1:
            if self.check_diagnostics():
                return
        self.check_counts()
        first = None
        for way, result in self.runs():
            self.check_run(way, result)
            first = first or result
            if result.output != first.output:
                raise Failure(f"{way}: the ends of the lines differ from the interpreter's")
        if self.expected.of("vectorised") and "threads" in self.setup.ways:
            self.check_vectorised()
        if self.expected.of("gm2") and "peer" in self.setup.ways:
            self.check_run("gm2", self.run_gm2())

    def parc(self, *words: Word, variables: Mapping[str, str] | None = None) -> Result:
        command = [self.setup.parc, *words]
        return self.setup.run(command, self.folder, variables, self.expected.input)

    def output_of(self, *words: Word, variables: Mapping[str, str] | None = None) -> str:
        result = self.parc(*words, self.path, *self.options, variables=variables)
        if result.status != 0:
            raise Failure(f"parc {words[0]} gave status {result.status}\n{result.errors}")
        return result.output

    # ---- Compiling

    def check_diagnostics(self) -> bool:
        """Whether the program is rejected, as it should be."""
        result = self.parc("check", self.path, *self.options)
        is_rejected = bool(self.expected.of("error")) or self.expected.status() == 1
        if result.status != int(is_rejected):
            raise Failure(f"parc check gave status {result.status}\n{result.errors}")
        for kind in ["error", "warning"] if self.expected.of("warning") else ["error"]:
            self.check_marks(kind, result.errors)
        if is_rejected:
            self.check_stderr("parc check", result)
        return is_rejected

    def check_marks(self, kind: str, errors: str) -> None:
        messages = messages_in(errors, kind)
        for mark in self.expected.of(kind):
            if not any(path == self.path and meets(found, mark) for path, found in messages):
                raise Failure(f"line {mark.line} has no {kind} '{mark.text}'\n{errors}")
        for path, found in messages:
            if not any(meets(found, mark) for mark in Expectations(path).of(kind)):
                raise Failure(f"the {kind} in {path.name}:{found.line} is not marked\n{errors}")

    def check_counts(self) -> None:
        marks = self.expected.of("barriers", "temporaries", "optimised")
        if not marks:
            return
        foralls = json.loads(self.output_of("explain", "--json"))["foralls"]
        for mark in marks:
            entry = next((entry for entry in foralls if entry["line"] == mark.line), None)
            if not entry:
                raise Failure(f"line {mark.line} has no FORALL")
            if mark.kind == "optimised":
                made = set(entry["optimisations"]) or {"none"}
                if not made.issuperset(mark.text.split(", ")):
                    raise Failure(f"line {mark.line} is optimised by {sorted(made)}")
                continue
            for claim in f"{mark.kind}: {mark.text}".split(","):
                name, count = (part.strip() for part in claim.split(":"))
                if entry[name] != int(count):
                    raise Failure(f"line {mark.line} has {entry[name]} {name}, not {count}")

    def check_vectorised(self) -> None:
        report = self.folder / "vectors.txt"
        flags = {"CC": "gcc", "CFLAGS": f"'-fopt-info-vec-optimized={report}'"}
        self.output_of("build", "-o", "program", variables=flags)
        lines = {int(line) for line in VECTOR_LOOP.findall(report.read_text())}
        for mark in self.expected.of("vectorised"):
            if lines.isdisjoint(self.expected.statement_lines(mark.line)):
                raise Failure(f"no vector loop in line {mark.line}, only in {sorted(lines)}")

    # ---- Running

    def runs(self) -> Iterator[tuple[str, Result]]:
        yield "interp", self.parc("interp", *self.expected.words("interp"), *self.program)
        for way in [] if self.expected.of("interp") else self.setup.ways:
            yield from self.runs_in(way)

    def runs_in(self, way: str) -> Iterator[tuple[str, Result]]:
        if way == "threads":
            yield "1 thread", self.parc("run", "--threads", "1", *self.program)
            for threads in ["2", "7"]:
                yield f"{threads} threads", self.run_threaded(threads)
        elif way == "no-elim":
            options = ["--threads", "7", "--no-elim"]
            yield "--no-elim", self.parc("run", *options, *self.program, variables=self.cheaply())
        elif way == "peer" and self.expected.of("gfortran"):
            yield "gfortran", self.run_gfortran()
        elif way == "async" and not self.expected.is_fortran:
            listing: list[Word] = [self.write_listing(), *self.listing_options(), *self.arguments]
            yield "async", self.parc("run", "--threads", "2", *listing, variables=self.cheaply())
        elif way == "sim":
            usual = [self.choose(MACHINES)] if PARALLEL.search(self.expected.source) else []
            for machine in self.setup.machines or usual:
                words: list[Word] = ["sim", "--machine", machine, *self.program]
                yield f"sim {machine}", self.parc(*words, variables=self.cheaply())
        elif way == "mpi":
            for ranks, threads in [(n, "1") for n in self.setup.ranks] or [self.choose(JOBS)]:
                words = ["run", "--target", "mpi", "--ranks", ranks, "--threads", threads]
                result = self.parc(*words, *self.program, variables=self.cheaply())
                yield f"{ranks} ranks of {threads} threads", result

    def run_threaded(self, threads: str) -> Result:
        return self.parc("run", "--threads", threads, *self.program, variables=ALWAYS_THREADED)

    def choose(self, choices: Sequence[Choice]) -> Choice:
        return choices[zlib.crc32(encode(self.path.name)) % len(choices)]

    def cheaply(self) -> dict[str, str]:
        """Most of these programs take longer to optimise than to run."""
        return ALWAYS_THREADED | ({} if self.choose(range(7)) == 0 else {"CFLAGS": "-O0"})

    def write_listing(self) -> Path:
        text = self.output_of("emit", "--stage", "async")
        if "IN SYNC" in text:
            raise Failure("the async stage says IN SYNC")
        path = self.folder / "listing.par"
        path.write_bytes(encode(text))
        return path

    def listing_options(self) -> list[Word]:
        """A listing has no constants left to override, and imports only C modules."""
        pairs = zip(["", *self.options], self.options)
        kept = [word for before, word in pairs if before != "-D" and not word.startswith("-D")]
        return [*kept, "-I", self.path.parent]

    def run_gm2(self) -> Result:
        name = re.search(r"^MODULE (\w+)", self.expected.source, re.M)
        source = shutil.copy(self.path, self.folder / f"{name[1] if name else 'program'}.mod")
        flags = ["-fpim4", "-flibs=log,pim,iso", f"-I{self.path.parent}"]
        return self.run_other("gm2", *flags, Path(source).name, "-lm")

    def run_gfortran(self) -> Result:
        flags = ["-std=legacy", "-ffp-contract=off"]
        return self.run_other("gfortran", *flags, *self.parts, self.path)

    def run_other(self, compiler: str, *words: Word) -> Result:
        built = self.setup.run([compiler, *words, "-o", compiler], self.folder)
        if built.status != 0:
            raise Failure(f"{compiler} cannot compile it\n{built.errors}")
        command: list[Word] = [self.folder / compiler, *self.expected.words("arguments")]
        return self.setup.run(command, self.folder, text=self.expected.input)

    def check_run(self, way: str, result: Result) -> None:
        if result.status != self.expected.status():
            raise Failure(f"{way}: status {result.status}\n{result.errors}")
        # A comment cannot show that the last line has no newline.
        wanted, printed = map(self.expected.shown, (self.expected.output, result.output))
        if wanted not in (printed, printed + "\n"):
            lines = difflib.unified_diff(wanted.split("\n"), printed.split("\n"), lineterm="", n=1)
            shown = "\n".join(list(lines)[2:SHOWN_DIFFERENCES])
            raise Failure(f"{way}: the output differs (- expected, + printed)\n{shown}")
        if way in ("async", "gm2"):  # their messages name other places
            return
        messages = messages_in(result.errors, "runtime error")
        if len(messages) > 1 and way != "interp":
            raise Failure(f"{way}: more than one error\n{result.errors}")
        for mark in self.expected.of("runtime error"):
            if not any(meets(found, mark) for _, found in messages):
                raise Failure(f"{way}: line {mark.line} has no '{mark.text}'\n{result.errors}")
        self.check_stderr(way, result)

    def check_stderr(self, way: str, result: Result) -> None:
        for mark in self.expected.of("stderr"):
            if mark.text not in result.errors:
                raise Failure(f"{way}: standard error lacks '{mark.text}'\n{result.errors}")
