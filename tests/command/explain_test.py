"""`parc explain`: its page, in a browser, and what it says of distributed memory."""

import json
from pathlib import Path
from typing import Any

from browser import Page, open_page
from runner.command_case import CommandCase, program

CHAIN = program(
    "FORALL i : [1..8] IN SYNC\n  a[i] := i;\n  b[i] := a[i - 1] + a[i];\n  b[i] := b[i] * 77\nEND;"
    "\nWriteInt(b[3], 0)",
    "VAR a, b : ARRAY [0..9] SPREAD OF INTEGER;",
)
MAIN = "real :: v(100)\nv = 1\ncall shift(v)\nprint *, v(7)\nend\n"
SHIFT = "subroutine shift(x)\nreal :: x(100)\n! </script><!--\nx(2:) = x(:99) + 55\nend\n"


def chosen(page: Page, listing: str) -> list[str]:
    return [line.strip() for line in page.texts(f"#{listing} .chosen")]


class ExplainPage(CommandCase):
    def report(self, *words: str) -> Path:
        self.assertEqual(self.output("explain", "--report", "page.html", *words), "")
        return self.folder / "page.html"

    def test_shows_the_stages_that_emit_prints(self) -> None:
        self.write("p.par", CHAIN)
        listing = self.output("emit", "p.par", "--stage", "async").splitlines()
        c_text = self.output("emit", "p.par").splitlines()
        with open_page(self.report("p.par")) as page:
            self.assertEqual(page.texts("#source .line"), CHAIN.splitlines())
            self.assertEqual(page.texts("#lowered .line"), listing)
            code = [line for line in c_text if not line.startswith("#line")]
            self.assertEqual(page.texts("#c .line"), code)
            self.assertIn("WriteInt(", page.text("#c details"))

    def test_lines_and_barriers_are_linked(self) -> None:
        self.write("p.par", CHAIN)
        with open_page(self.report("p.par")) as page:
            page.click("#source .line[data-number='8']")
            self.assertEqual(chosen(page, "lowered"), ["b[i] := b[i] * 77"])
            self.assertTrue(any("77" in line for line in chosen(page, "c")))
            page.run("for (const line of document.querySelectorAll('#c .line'))"
                     "  if (line.textContent.includes('WriteInt(b')) line.id = 'last'")
            page.click("#last")
            self.assertEqual(chosen(page, "source"), ["WriteInt(b[3], 0)"])

            self.assertIn("barrier 1: flow dependence on a", page.text(".barrier"))
            page.click(".barrier")
            self.assertEqual(chosen(page, "source"), ["a[i] := i;", "b[i] := a[i - 1] + a[i];"])
            picked = [" ".join(text.split()) for text in page.texts(".access.picked")]
            self.assertEqual(picked, ["6 store a[i]", "7 read a[i - 1]"])
            self.assertEqual(len(page.texts(".access")), 6)
            self.assertEqual(page.texts(".edge:not(.own) text"), ["1"])
            own = [text.split()[0] for text in page.texts(".edge.own")]
            self.assertEqual(sorted(own), ["anti", "flow", "flow", "output"])
            self.assertEqual("".join(page.texts(".owners td")), "0001112223" * 2)

    def test_fortran_in_files_with_odd_names(self) -> None:
        name = 'a "b" \\ é??x <i>.f90'
        self.write("main.f90", MAIN)
        self.write(name, SHIFT.replace("\n", "\r\n"))
        with open_page(self.report("main.f90", name), height=500) as page:
            self.assertEqual(page.texts("#source .file"), ["main.f90", name])
            self.assertEqual(page.texts("#source .line"), (MAIN + SHIFT).splitlines())
            self.assertEqual(chosen(page, "source"), ["x(2:) = x(:99) + 55"])
            self.assertIn(f"{name}:4", page.text(".card.current"))
            self.assertGreater(page.run("cards.scrollTop"), 0)
            for listing in ("lowered", "c"):
                self.assertTrue(any("55" in line for line in chosen(page, listing)), listing)

    def test_limits(self) -> None:
        body = ";\n".join(f"a[i + {k}] := a[i] + 1" for k in range(18))
        array = "VAR a : ARRAY [0..99] OF INTEGER;"
        group = f"FORALL i : [0..8] IN SYNC {body} END; Write(CHR(a[0]))"
        self.write("p.par", program(group, array))
        with open_page(self.report("p.par")) as page:
            self.assertIn("Of 4 later accesses", page.text("figcaption"))
            self.assertEqual(len(page.texts(".edge.kept")), len(page.texts(".barrier")))
        self.write("p.par", program("\n" * 19994))
        self.report("p.par")
        self.write("p.par", program("\n" * 19995))
        self.assert_fails(self.parc("explain", "p.par", "--report", "q.html"), 2, "20000 lines")


class Owners(CommandCase):
    def drawing(self, shape: str, *options: str) -> Any:
        self.write("p.par", program("", f"VAR a : ARRAY {shape} OF REAL;"))
        (array,) = json.loads(self.output("explain", "p.par", "--json", *options))["owners"]
        return array

    def test_allocators_deal_as_the_language_says(self) -> None:
        cases: list[tuple[str, list[str], list[list[int]]]] = [
            ("[1..10] SPREAD", [], [[0, 0, 0, 1, 1, 1, 2, 2, 2, 3]]),
            ("[1..7] CYCLE", ["--ranks", "3"], [[0, 1, 2, 0, 1, 2, 0]]),
            ("[1..3] CYCLE, [1..2]", ["--machine", "ring:2"], [[0, 0], [1, 1], [0, 0]]),
            ("[1..2] CYCLE, [1..3] CYCLE", [], [[0, 1, 2], [3, 0, 1]]),
            ("[1..2] SBLOCK, [1..4] CBLOCK", ["--target", "mpi"], [[0, 1, 0, 1], [2, 3, 2, 3]]),
        ]
        for shape, options, owners in cases:
            self.assertEqual(self.drawing(shape, *options)["owners"], owners, shape)

    def test_a_long_dimension_is_drawn_by_the_ends_of_its_runs(self) -> None:
        array = self.drawing("[1..1000] SPREAD", "--ranks", "2")
        self.assertEqual((array["columns"], array["owners"]), ([1, 500, 501, 1000], [[0, 0, 1, 1]]))
        text = self.output("explain", "p.par", "--ranks", "2")
        self.assertIn("i |  1 .. 500 501 .. 1000\n", text)

    def test_fortran_dimensions_keep_their_order(self) -> None:
        self.write("p.par", "REAL A(4 SPREAD, 0:1 LOCAL, 9 LOCAL)\nA = 1\nPRINT *, A\nEND\n")
        explained = json.loads(self.output("explain", "p.par", "--json"))
        self.assertEqual(explained["foralls"][0]["arrays"][0]["allocators"], "SPREAD, LOCAL, LOCAL")
        rows = explained["owners"][0]["owners"]
        self.assertEqual([set(row) for row in rows], [{0}, {1}, {2}, {3}])

    def test_computed_bounds_get_an_example(self) -> None:
        own = "PROCEDURE P(n : INTEGER); VAR a : ARRAY [1..n] CYCLE OF REAL; BEGIN END P;"
        self.write("p.par", program("P(3)", own))
        self.assertIn("a[i] (CYCLE), if it has 16 elements on 4", self.output("explain", "p.par"))

    def test_a_machine_has_neighbouring_blocks_on_neighbouring_nodes(self) -> None:
        (owners,) = self.drawing("[1..8] SPREAD", "--machine", "hypercube:8")["owners"]
        self.assertEqual(sorted(owners), list(range(8)))
        self.assertEqual({(a ^ b).bit_count() for a, b in zip(owners, owners[1:])}, {1})

    def test_says_where_a_forall_runs_and_what_travels(self) -> None:
        body = "FORALL i : [0..98] IN PARALLEL a[i] := b[i + 1] END;\n"
        body += "FORALL i : [0..98] IN PARALLEL WAIT(s); INC(a[0]); SIGNAL(s) END; Write(CHR(a[0]))"
        self.write("p.par", program(body, "VAR a, b : ARRAY [0..99] OF INTEGER; s : SEMAPHORE;"))
        on_threads = json.loads(self.output("explain", "p.par", "--json"))
        self.assertEqual((on_threads["foralls"][0]["placement"], on_threads["owners"]), (None, []))
        on_ranks = json.loads(self.output("explain", "p.par", "--json", "--ranks", "2"))
        shift, locked = (entry["placement"] for entry in on_ranks["foralls"])
        kinds = {travel["name"]: travel["kind"] for travel in shift["travels"]}
        self.assertEqual((shift["runs_on"], kinds), ("owners", {"a": "home", "b": "section"}))
        self.assertEqual(locked["runs_on"], "node-0")
        self.assertEqual(on_ranks["owners"][0]["columns"], [0, 49, 50, 99])
        sentence = f"runs on node 0 alone, because {locked['obstacle']}"
        self.assertIn("semaphore", sentence)
        self.assertIn(sentence, self.output("explain", "p.par", "--target", "mpi"))
        self.output("explain", "p.par", "--machine", "ring:4", "--report", "page.html")
        with open_page(self.folder / "page.html") as page:
            self.assertIn(sentence, page.texts(".point"))

    def test_wrong_machines(self) -> None:
        self.write("p.par", CHAIN)
        self.assert_fails(self.parc("explain", "p.par", "--machine", "frob:4"), 2, "frob")
        both = ["--machine", "ring:4", "--ranks", "2"]
        self.assert_fails(self.parc("explain", "p.par", *both), 2, "excludes")
