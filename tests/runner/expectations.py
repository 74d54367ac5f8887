"""Reads what a .par file's comments say should happen to it."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from .shell import decode

BLOCK = re.compile(r"^[ \t]*\(\* (output|input)\n(.*?)^[ \t]*\*\)[ \t]*$", re.M | re.S)
MARK = re.compile(
    r"\(\* (?:(gm2|vectorised)|(error|warning|runtime error|barriers|temporaries|options"
    r"|arguments|interp|status|stderr): ?(.*?)) \*\)"
)
MODULE_KIND = re.compile(r"^\W*(DEFINITION|IMPLEMENTATION|MODULE)\b", re.M)


@dataclass(frozen=True)
class Mark:
    kind: str
    line: int
    text: str


class Expectations:
    def __init__(self, path: Path) -> None:
        self.source = decode(path.read_bytes()).replace("\r\n", "\n")
        blocks = dict(BLOCK.findall(self.source))
        self.output: str = blocks.get("output", "")
        self.input: str = blocks.get("input", "")
        code = BLOCK.sub(lambda block: "\n" * block[0].count("\n"), self.source)
        self.marks = [
            Mark(found[1] or found[2], number, found[3] or "")
            for number, line in enumerate(code.split("\n"), 1)
            for found in MARK.finditer(line)
        ]

    def is_test(self) -> bool:
        """A file that starts with a definition module is there to be imported."""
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
