"""Reads what a program's comments say should happen to it."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from .shell import decode

BLOCK = re.compile(r"^[ \t]*\(\* (output|input)\n(.*?)^[ \t]*\*\)[ \t]*$", re.M | re.S)
CLAIM = (
    r"(?:(gm2|gfortran|vectorised)|(error|warning|runtime error|barriers|temporaries|options"
    r"|optimised|arguments|with|interp|status|stderr): ?(.*?))"
)
MODULA_MARK = re.compile(rf"\(\* {CLAIM} \*\)")
FORTRAN_MARK = re.compile(rf"! {CLAIM}(?= +! | *$)")
SUFFIXES = (".par", ".f", ".f90")
MODULA_START = re.compile(r"\ufeff?\s*(\(\*|DEFINITION\b|IMPLEMENTATION\b|MODULE\s+\w+\s*[;[(])")
MODULE_KIND = re.compile(r"^\W*(DEFINITION|IMPLEMENTATION|MODULE)\b", re.M)


@dataclass(frozen=True)
class Mark:
    kind: str
    line: int
    text: str


class Expectations:
    def __init__(self, path: Path) -> None:
        self.source = decode(path.read_bytes()).replace("\r\n", "\n")
        self.is_fortran = path.suffix.startswith(".f") or (
            path.suffix == ".par" and not MODULA_START.match(self.source)
        )
        blocks = self.fortran_blocks() if self.is_fortran else dict(BLOCK.findall(self.source))
        self.output: str = blocks.get("output", "")
        self.input: str = blocks.get("input", "")
        code = BLOCK.sub(lambda block: "\n" * block[0].count("\n"), self.source)
        self.marks = [
            Mark(found[1] or found[2], number, found[3] or "")
            for number, line in enumerate(code.split("\n"), 1)
            for found in (FORTRAN_MARK if self.is_fortran else MODULA_MARK).finditer(line)
        ]

    def fortran_blocks(self) -> dict[str, str]:
        return {
            name: "".join(re.findall(rf"^!{sign}(.*\n)", self.source, re.M))
            for name, sign in [("output", ">"), ("input", "<")]
        }

    def shown(self, output: str) -> str:
        """As comments show it. List-directed lines end in blanks, which editors would remove."""
        return re.sub(r" +$", "", output, flags=re.M) if self.is_fortran else output

    def is_test(self) -> bool:
        """A file that starts with a definition module, or with `! part`, belongs to another."""
        if self.is_fortran:
            return not self.source.startswith("! part")
        first = MODULE_KIND.search(self.source)
        return not first or first[1] != "DEFINITION"

    def of(self, *kinds: str) -> list[Mark]:
        return [mark for mark in self.marks if mark.kind in kinds]

    def words(self, kind: str) -> list[str]:
        return [word for mark in self.of(kind) for word in shlex.split(mark.text)]

    def status(self) -> int:
        stated = self.words("status")
        return int(stated[0]) if stated else 3 if self.of("runtime error") else 0

    def statement_lines(self, first: int) -> range:
        """The lines of the statement that starts on a line, by their indentation."""
        lines = self.source.split("\n")
        margin = len(lines[first - 1]) - len(lines[first - 1].lstrip())
        inside = re.compile(rf"\s{{{margin + 1}}}|\s*(VAR\b|BEGIN\b|$)")
        last = first
        while last < len(lines) and inside.match(lines[last]):
            last += 1
        return range(first, last + 1)
