"""The page of `parc interp --report`, in a browser."""

from pathlib import Path

from browser import Page, open_page
from runner.command_case import CommandCase, program
from runner.shell import ROOT

POSTFIX_SUMS = ROOT / "samples" / "postfix-sums.par"
GRID = """program grid
integer :: u(3, 0:1)
integer, allocatable :: w(:)
allocate(w(5:6))
u(2, :) = 7
u(3, 1) = u(2, 0) + 1
w = u(2:3, 1)
print *, w
w = w + 1
end
"""
RING = """MODULE Ring;
DEFNET Ring(me = 0:2) DIR = (Back, On)
  NEIGHBOR(me) = (Back: (me - 1) MOD 3, On: (me + 1) MOD 3) ENDEF;
BEGIN
  NET := Ring;
  PARBEGIN VAR u : ARRAY [0..1] OF INTEGER;
  BEGIN u[0] := 10 * me; SEND (On: u[0]); RECEIVE (Back: u[1]) PAREND
END Ring.
"""


def names(page: Page, selector: str) -> list[str]:
    cells = f"document.querySelectorAll('#state .cell{selector}')"
    return sorted(page.run(f"Array.from({cells}, cell => cell.dataset.name)"))


def values(page: Page, name: str) -> list[str]:
    """What a variable holds now, however it is drawn."""
    section = f"[data-variable={name}]"
    return page.texts(f"{section} .latest .cell text, {section} :is(div, td).cell")


class TracePage(CommandCase):
    def record(self, *words: str | Path, status: int = 0) -> Path:
        self.assert_fails(self.parc("interp", "--report", "run.html", *words), status)
        return self.folder / "run.html"

    def test_steps_through_the_postfix_sums(self) -> None:
        plain = self.parc("interp", POSTFIX_SUMS, "-D", "N=4")
        words = ["interp", "--trace", "--report", "run.html", str(POSTFIX_SUMS), "-D", "N=4"]
        self.assertEqual(self.parc(*words), plain)
        with open_page(self.folder / "run.html") as page:
            self.assertEqual(page.text("#processes h2"), "4 active processes, each at its own pace")
            self.assertEqual(values(page, "V"), ["1", "2", "3", "4"])
            page.click("#next")
            for _ in range(3):
                page.press("ArrowRight")
            self.assertEqual(page.text("#step"), "Step 5, line 21: V[i] := V[i] + V[i + reach]")
            self.assertIn("IF i + reach < N", page.text("#source .chosen"))
            self.assertEqual(page.texts(".process.active"), ["0", "1", "2"])
            self.assertEqual(page.texts(".process:not(.active)"), ["3"])
            self.assertEqual(names(page, ".read"), ["V[0]", "V[1]", "V[2]", "V[3]", "reach"])
            self.assertEqual(names(page, ".stored"), ["V[0]", "V[1]", "V[2]"])
            self.assertEqual(values(page, "V"), ["3", "5", "7", "4"])
            self.assertEqual(len(page.texts(".ladder line.now")), 6)
            page.hover(".process[data-by='6']")
            self.assertEqual(names(page, ".followed"), ["V[2]", "V[2]", "V[3]", "reach"])

            page.press("End")
            self.assertEqual(values(page, "V"), ["10", "9", "7", "4"])
            self.assertEqual(page.text("#output"), plain.output)
            page.press("Home")
            self.assertEqual((values(page, "V"), page.text("#output")), (["0"] * 4, ""))
            page.click("#source .line[data-number='23']")
            self.assertIn("reach := 2 * reach", page.text("#step"))
            page.run("slider.value = 4; slider.dispatchEvent(new Event('input'))")
            self.assertEqual(values(page, "V"), ["3", "5", "7", "4"])

    def test_fortran_arrays_keep_their_subscripts(self) -> None:
        self.write("grid.f90", GRID)
        trace = self.parc("interp", "grid.f90", "--trace").errors
        self.assertIn("u(3, 1) := 8\n", trace)
        self.assertIn("  active: 2 elements\n  w(5) := 8\n  w(6) := 9\n", trace)
        with open_page(self.record("grid.f90")) as page:
            page.click("#source .line[data-number='6']")
            self.assertEqual(names(page, ".read") + names(page, ".stored"), ["u(2, 0)", "u(3, 1)"])
            self.assertEqual(values(page, "u"), ["0", "0", "7", "7", "0", "8"])
            page.press("End")
            self.assertEqual(values(page, "w"), ["8", "9"])

    def test_shows_each_process_and_node_its_own_variables(self) -> None:
        square = "PROCEDURE Square(x : INTEGER) : INTEGER; BEGIN x := x * x; RETURN x END Square;"
        body = "FORALL i : [1..3] IN SYNC a[i] := a[i] + Square(i) END"
        self.write("p.par", program(body, f"VAR a : ARRAY [1..3] OF INTEGER; {square}"))
        with open_page(self.record("p.par")) as page:
            self.assertEqual(values(page, "x"), ["1", "4", "9"])
            self.assertEqual(names(page, ".read"), ["x"] * 3)
            page.press("ArrowRight")
            self.assertEqual(names(page, ".read"), ["a[1]", "a[2]", "a[3]"])
            self.assertEqual(values(page, "x"), [])
        self.write("ring.par", RING)
        with open_page(self.record("ring.par")) as page:
            page.press("End")
            page.press("ArrowLeft")
            self.assertEqual(values(page, "u"), ["0", "20", "10", "0", "20", "10"])

    def test_opens_at_the_error_even_after_the_limit(self) -> None:
        fail = "PROCEDURE Fail; VAR at : INTEGER; BEGIN at := 4; a[at] := 1 END Fail;"
        body = "FOR k := 1 TO N DO INC(a[k MOD 4]) END; Fail"
        declared = f"CONST N = 4; VAR k : INTEGER; a : ARRAY [0..3] OF INTEGER; {fail}"
        self.write("p.par", program(body, declared))
        for size, is_cut in [(4, False), (40000, True)]:
            path = self.record("p.par", "-D", f"N={size}", status=3)
            self.assertLess(path.stat().st_size, 4_000_000)
            with open_page(path) as page:
                self.assertIn("index 4 is outside [0..3] of a", page.text(".message"))
                self.assertIn("PROCEDURE Fail", page.text("#source .failed"))
                self.assertEqual(values(page, "a"), [str(size // 4)] * 4)
                self.assertEqual(page.text(".cell[data-name=at]"), "4")
                self.assertEqual(bool(page.texts("#cut")), is_cut)

    def test_large_arrays_and_groups_are_shown_in_part(self) -> None:
        body = "FORALL i : [0..99], j : [0..99] IN SYNC a[i, j] := 100 * i + j END"
        self.write("p.par", program(body, "VAR a : ARRAY [0..99], [0..99] OF INTEGER;"))
        with open_page(self.record("p.par")) as page:
            self.assertIn("10000 active processes in lock-step; 256", page.text("#processes h2"))
            self.assertIn("2304 of 10000", page.text("[data-variable=a] h2"))
            self.assertEqual(page.text(".stored[data-name='a[47, 46]']"), "4746")

    def test_races_and_deadlocks_are_on_the_page(self) -> None:
        body = "FORALL i : [0..1] IN PARALLEL IF i < 2 THEN x := i END END; WAIT(s)"
        self.write("p.par", program(body, "VAR x : INTEGER; s : SEMAPHORE;"))
        with open_page(self.record("p.par", "--races", status=4)) as page:
            self.assertIn("deadlock: the main program waits here", page.text(".message"))
            page.press("ArrowLeft")
            self.assertIn("race, line 5: process i = 1 stores to x", page.text(".message"))

    def test_markup_stays_text(self) -> None:
        markup = "</script><!--<img src=x>"
        name = "<b>&amp;\"'.par"
        body = f'WriteString("{markup}é\udcff")'
        self.write(name, "\ufeff" + program(body).replace("\n", "\r\n"))
        with open_page(self.record(name)) as page:
            self.assertEqual(page.text("h1"), f"A run of {name}")
            self.assertEqual(page.text("#output"), f"{markup}é\ufffd")
            self.assertEqual(page.text("#source .chosen"), body.replace("\udcff", "\ufffd"))

    def test_never_replaces_the_source(self) -> None:
        source = self.write("p.par", program("WriteLn"))
        self.assert_fails(self.parc("interp", "p.par", "--report", "p.par"), 2, "is a source")
        self.assert_fails(self.parc("interp", "p.par", "--report", "no/p.html"), 2, "cannot write")
        self.assertEqual(source.read_text(), program("WriteLn"))
