"""The limits of docs/limits.md, each from just under and just over, and programs that are long."""

import json
import random
from collections.abc import Callable

from runner.command_case import CommandCase, program

TIB = 1 << 40


def parentheses(depth: int) -> str:
    return "(" * depth + "1" + ")" * depth


def fixed_form(statement: str) -> str:
    pieces = [statement[at:at + 60] for at in range(0, len(statement), 60)]
    return "      " + "\n     &".join(pieces) + "\n      end\n"


class Limits(CommandCase):
    def assert_limit(self, name: str, under: str, over: str, phrase: str, status: int = 1) -> None:
        self.write(name, under)
        self.assertEqual(self.output("check", name), "")
        self.write(name, over)
        self.assert_fails(self.parc("check", name), status, phrase)

    def test_parentheses(self) -> None:
        forms: dict[str, Callable[[str], str]] = {
            "p.par": lambda text: program(f"WriteInt({text}, 0)"),
            "p.f90": lambda text: f"x = {text}\nend\n",
            "p.f": lambda text: fixed_form(f"x = {text}"),
        }
        for name, write in forms.items():
            for over in 12001, 100000:
                self.assert_limit(name, write(parentheses(11990)), write(parentheses(over)),
                                  "the limit is 12000 levels")

    def test_size_of_a_file(self) -> None:
        text = program("").ljust(64 << 20)
        self.assert_limit("p.par", text, text + " ", "the limit of 64 MiB", status=2)

    def test_size_of_an_array(self) -> None:
        under, over = (program("", f"VAR a : ARRAY [1..{n}] OF CHAR;") for n in (TIB, TIB + 1))
        self.assert_limit("p.par", under, over, "the limit is 1 TiB")
        under, over = (f"real a({1 << 20}, {n})\nend\n" for n in (1 << 18, (1 << 18) + 1))
        self.assert_limit("p.f90", under, over, "the limit is 1 TiB")

    def test_size_of_a_set(self) -> None:
        under, over = (program("", f"VAR s : SET OF [1..{n}];") for n in (65536, 65537))
        self.assert_limit("p.par", under, over, "the limit is 65536 elements")

    def test_declarations_that_wait(self) -> None:
        def chain(count: int) -> str:
            links = "".join(f"c{k} = c{k + 1};\n" for k in range(count))
            return program("", f"CONST {links}c{count} = 0;")

        self.assert_limit("p.par", chain(20000), chain(50000), "too many declarations in a row")

    def test_dimensions(self) -> None:
        under, over = (f"real a({', '.join('2' * rank)})\nend\n" for rank in (7, 8))
        self.assert_limit("p.f90", under, over, "at most 7 dimensions")

    def test_includes(self) -> None:
        self.write("step", "x = x + 1\n")
        under, over = ("include 'step'\n" * count + "end\n" for count in (1000, 1001))
        self.assert_limit("p.f90", under, over, "at most 1000 times")

    def test_errors_before_the_library_is_needed(self) -> None:
        self.write("p.f90", "real a(9)\n" + "x = a(1, 1)\n" * 200 + "print *, x\nend\n")
        self.assert_fails(self.parc("check", "p.f90"), 1, "only the first 100")


class LongForall(CommandCase):
    def write_forall(self, statements: list[str]) -> None:
        self.write("p.par", program(
            "FOR k := 0 TO 99 DO a[k] := k; b[k] := 2 * k; c[k] := 99 - k END;\n"
            + "FORALL i : [10..19] IN SYNC\n" + ";\n".join(statements) + "\nEND;\n"
            + "FOR k := 0 TO 99 DO WriteInt(a[k], 4); WriteInt(b[k], 4) END",
            "VAR a, b, c : ARRAY [0..99] OF INTEGER; k : INTEGER;"))

    def barriers(self) -> int:
        (forall,) = json.loads(self.output("explain", "--json", "p.par"))["foralls"]
        return int(forall["barriers"])

    def test_few_patterns_get_no_needless_barrier(self) -> None:
        self.write_forall([f"IF b[i] > {k} THEN a[i] := a[i] + a[i + 50] END" for k in range(400)])
        self.assertEqual(self.barriers(), 0)
        self.write_forall(["a[i] := a[i + 1]"] * 400)
        self.assertEqual(self.barriers(), 799)

    def test_a_distant_dependence_is_kept(self) -> None:
        self.write_forall(["a[i + 30] := i"] + ["a[i] := a[i] + 1"] * 400 + ["b[i] := a[i + 31]"])
        self.assertEqual(self.barriers(), 1)

    def test_many_patterns_keep_their_meaning(self) -> None:
        choice = random.Random(1).choice

        def element() -> str:
            return f"{choice('ab')}[{choice(['i', 'i', 'i', 'c[i]'])} + {choice(range(-9, 9))}]"

        self.write_forall([f"{element()} := ({element()} + {k}) MOD 999" for k in range(400)])
        self.output("emit", "--stage", "async", "p.par", "-o", "listing.par")
        self.assertEqual(self.output("interp", "--races", "listing.par"),
                         self.output("interp", "p.par"))
