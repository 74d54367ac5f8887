"""Starts programs for a test, with a time limit and an environment of its own."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIME_LIMIT = 120
IGNORED_VARIABLES = ("PAR_THREADS", "PAR_STATS", "PAR_GRAIN", "CFLAGS", "LIBRARY_PATH", "MAKEFLAGS")
WAYS = ("threads", "no-elim", "peer", "async", "sim", "mpi")

Word = str | Path


class Failure(Exception):
    """A test's expectation was not met."""


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    errors: str


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


@dataclass(frozen=True)
class Setup:
    build: Path
    scratch: Path
    ways: Sequence[str] = WAYS  # of running a program test
    ranks: Sequence[str] = ()  # without any, the test's name chooses one
    machines: Sequence[str] = ()  # likewise

    @property
    def parc(self) -> Path:
        return self.build / "parc"

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if name not in IGNORED_VARIABLES}
        return kept | {"XDG_CACHE_HOME": str(self.scratch), "PARC_VERIFY": "1"}

    def run(
        self,
        command: Sequence[Word],
        folder: Path,
        variables: Mapping[str, str] | None = None,
        text: str = "",
        time_limit: int = TIME_LIMIT,
    ) -> Result:
        with subprocess.Popen(
            command,
            cwd=folder,
            env=self.environment() | dict(variables or {}),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                output, errors = process.communicate(encode(text), time_limit)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                words = " ".join(map(str, command))
                raise Failure(f"no end after {time_limit} s: {words}") from None
        return Result(process.returncode, decode(output), decode(errors))
