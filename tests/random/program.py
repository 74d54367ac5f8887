"""A generated program as a tree that can be shrunk, and the module that packs many of them.

A module reads a number, and runs its programs from that one on. So after a program that ends in a
run-time error, the same executable can go on with the next.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

PRELUDE = Path(__file__).with_name("prelude.txt").read_text()


class Statement:
    """Lines of text, and between them statement lists that may lose members."""

    def __init__(self, *parts: "str | list[Statement] | Section") -> None:
        self.parts = parts

    def bodies(self) -> Iterator["list[Statement]"]:
        for part in self.parts:
            if isinstance(part, list):
                yield part
                for statement in part:
                    yield from statement.bodies()

    def lines(self, used: set[str] | None) -> Iterator[str]:
        for part in self.parts:
            if isinstance(part, str):
                yield part
            elif isinstance(part, Section):
                yield from part.lines(used)
            else:
                yield from body_lines(part, used)


@dataclass
class Declaration:
    name: str
    type: str
    fill: str = ""  # the statement that gives it its first value
    show: str = ""  # the one that prints its last


@dataclass
class Section:
    """A VAR section. Only the variables that are used appear in the text."""

    declarations: list[Declaration] = field(default_factory=list)
    then: str = ""  # what follows it, if it is not empty

    def used(self, names: set[str] | None) -> list[Declaration]:
        return [each for each in self.declarations if names is not None and each.name in names]

    def lines(self, used: set[str] | None) -> Iterator[str]:
        for at, declaration in enumerate(self.used(used)):
            yield f"{'   ' if at else 'VAR'} {declaration.name} : {declaration.type};"
        if self.then and self.used(used):
            yield self.then


@dataclass
class Procedure:
    name: str
    text: Statement
    is_nested: bool


def body_lines(body: Sequence[Statement], used: set[str] | None) -> Iterator[str]:
    for statement in body:
        *lines, last = statement.lines(used)
        yield from (f"  {line}" for line in [*lines, last + ";"])


def names_in(lines: Iterator[str]) -> set[str]:
    return set(re.findall(r"\w+", "\n".join(lines)))


@dataclass
class Program:
    number: int
    is_local: bool  # its data are local to its main procedure, and not globals
    sizes: Section = field(default_factory=Section)  # always globals
    data: Section = field(default_factory=Section)
    procedures: list[Procedure] = field(default_factory=list)  # callees before their callers
    body: list[Statement] = field(default_factory=list)

    suffix = ".par"

    def reached(self) -> tuple[list[Procedure], set[str]]:
        """The procedures that the body can call, and all the names that they and it use."""
        used = names_in(body_lines(self.body, None))
        procedures: list[Procedure] = []
        for procedure in reversed(self.procedures):
            if procedure.name in used:
                procedures.insert(0, procedure)
                used |= names_in(procedure.text.lines(None))
        return procedures, used

    def bodies(self) -> list[list[Statement]]:
        roots = [Statement(self.body), *(each.text for each in self.reached()[0])]
        return [body for root in roots for body in root.bodies()]

    def lines(self) -> Iterator[str]:
        procedures, used = self.reached()
        data = self.sizes.used(used) + self.data.used(used)

        def declarations(nested: bool) -> Iterator[str]:
            if nested == self.is_local:
                yield from self.data.lines(used)
            for procedure in procedures:
                if procedure.is_nested == nested:
                    yield from procedure.text.lines(used)

        yield from self.sizes.lines(used)
        yield from declarations(nested=False)
        yield f"PROCEDURE Program{self.number};"
        yield "  VAR row, column, layer : INTEGER;"
        yield from (f"  {line}" for line in declarations(nested=True))
        yield "BEGIN"
        yield from (f"  {each.fill};" for each in data if each.fill)
        yield from body_lines(self.body, used)
        yield from (f"  {each.show};" for each in data if each.show)
        yield f"END Program{self.number};"

    @staticmethod
    def module_text(programs: Sequence["Program"]) -> str:
        lines = [line for program in programs for line in [*program.lines(), ""]]
        lines += ["BEGIN", "  ReadInt(first);"]
        lines += [f"  IF Starts({each.number}) THEN Program{each.number} END;" for each in programs]
        lines += ["END Random.", ""]
        return "\n".join([*prelude_for(names_in(iter(lines))), *lines])


def prelude_for(used: set[str]) -> list[str]:
    """The prelude without the procedures that nothing calls."""
    kept: list[str] = []
    for paragraph in reversed(PRELUDE.split("\n\n")):
        heading = re.search(r"^PROCEDURE (\w+)", paragraph, re.MULTILINE)
        if not heading or heading[1] in used:
            kept.insert(0, paragraph.rstrip() + "\n")
            used = used | names_in(iter([paragraph]))
    return kept
