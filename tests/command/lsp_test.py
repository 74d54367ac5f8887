"""The language server, under a scripted editor."""

import random
from pathlib import Path

from lsp_client import Editor, Json, position_of
from runner.command_case import CommandCase, program
from runner.shell import ROOT

SHAPES = """DEFINITION MODULE Shapes;
CONST Sides = 2 * 2;
PROCEDURE Area(VAR w, h : REAL; n : CARDINAL) : REAL;
END Shapes.
IMPLEMENTATION MODULE Shapes;
PROCEDURE Area(VAR w, h : REAL; n : CARDINAL) : REAL; BEGIN RETURN w * h END Area;
END Shapes.
"""

MODULA = """MODULE Main;
IMPORT Shapes; FROM InOut IMPORT WriteLn;
TYPE Colour = (red, green); Point = RECORD x, y : REAL; tint : Colour END;
VAR p : Point; a : ARRAY [0..9] OF INTEGER;
PROCEDURE Hide(a : BOOLEAN); BEGIN a := TRUE END Hide;
BEGIN
  p.x := Shapes.Area(p.x, p.y, Shapes.Sides); WITH p DO tint := green END;
  FORALL i : [0..8] IN SYNC
    a[i] := a[i + 1]
  END; WriteLn
END Main.
"""

GRID = """module grid
  integer, parameter :: n = 2 * 4
  type cell
    real(8) :: heat(n)
  end type
contains
  subroutine warm(c, by)
    type(cell), intent(inout) :: c
    c%heat = c%heat + by
  end subroutine
end module
"""

FORTRAN = """program main
  use grid
  type(cell) :: Room
  call warm(room, twice(1.0))
  forall (i = 2:n) room%heat(i) = room%heat(i - 1)
end program
"""


class Lsp(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.editor = self.launch()
        self.editor.request("initialize", {"capabilities": {}})

    def launch(self, *options: str | Path) -> Editor:
        editor = Editor([self.setup.parc, "lsp", *options], self.setup.environment())
        self.addCleanup(editor.stop)
        return editor

    def open(self, name: str, text: str) -> str:
        uri = (self.folder / name).as_uri()
        self.editor.open(uri, text)
        return uri

    def assert_leads(self, uri: str, marked: str, path: Path, target: str, text: str = "") -> None:
        place = self.editor.ask("definition", uri, marked)
        self.assertEqual(place["uri"], path.as_uri())
        self.assertEqual(place["range"]["start"], position_of(text or path.read_text(), target))

    def test_diagnostics_follow_the_text(self) -> None:
        text = program("WriteInt(cuont, 0); count := 1 DIV 0", "VAR count : INTEGER;")
        uri = self.open("never saved.par", text)
        error, warning = self.editor.diagnostics(uri)
        self.assertEqual((error["severity"], warning["severity"]), (1, 2))
        self.assertEqual(error["message"], "'cuont' is not declared\nhint: did you mean 'count'?")
        self.assertEqual(error["range"]["end"], position_of(text, "cuont|"))
        self.editor.change(uri, program("WriteLn"), version=7)
        self.assertEqual(self.editor.diagnostics(uri), [])
        self.assertEqual(self.editor.published[uri]["version"], 7)
        self.editor.change(uri, text)
        self.editor.close(uri)
        self.assertEqual(self.editor.diagnostics(uri), [])

    def test_positions_count_utf16_units(self) -> None:
        text = "MODULE M; VAR n : CHAR; BEGIN (* é𝄞\t*) n := x;\n(* 𝄞𝄞 *) n := y END M."
        for form in (text, "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
            uri = self.open("é %41 #?.par", form)
            starts = [each["range"]["start"] for each in self.editor.diagnostics(uri)]
            self.assertEqual(starts, [position_of(form, "|x;"), position_of(form, "|y END")])
            self.assertEqual(self.editor.hover(uri, "|n := y"), "VAR n : CHAR")
            self.assert_leads(uri, "|n := x", self.folder / "é %41 #?.par", "|n :", form)
            span = {"start": position_of(form, "|x;"), "end": position_of(form, "y| END")}
            changes = [{"range": span, "text": "n"}]
            change = {"textDocument": {"uri": uri}, "contentChanges": changes}
            self.editor.notify("textDocument/didChange", change)
            self.assertEqual(self.editor.diagnostics(uri), [])

    def test_modules_on_the_disk_and_on_the_screen(self) -> None:
        module = self.write("a é/Shapes.par", SHAPES.replace("w * h", "w * z"))
        main = self.open("a é/main.par", MODULA)
        (echo,) = self.editor.diagnostics(main)
        self.assertEqual(echo["message"], "Shapes.par:6: 'z' is not declared")
        self.assertEqual(echo["range"]["start"], position_of(MODULA, "|Shapes"))
        self.assertEqual(len(self.editor.diagnostics(module.as_uri())), 1)
        self.open("a é/Shapes.par", SHAPES)
        self.assertEqual(self.editor.diagnostics(main), [])
        self.assertEqual(self.editor.diagnostics(module.as_uri()), [])
        module.unlink()
        self.editor.change(module.as_uri(), SHAPES.replace("Sides", "Edges"))
        self.assertIn("does not export 'Sides'", self.editor.diagnostics(main)[0]["message"])

    def test_include_folders(self) -> None:
        self.write("lib/Shapes.par", SHAPES)
        editor = self.launch("--stdio", "-I", self.folder / "lib")
        editor.request("initialize", {})
        editor.open("untitled:1", MODULA)
        self.assertEqual(editor.diagnostics("untitled:1"), [])

    def test_modula_names(self) -> None:
        module = self.write("Shapes.par", SHAPES)
        main = self.write("main.par", MODULA)
        uri = self.open("main.par", MODULA)
        for marked, expected in {
            "|a[i] :=": "VAR a : ARRAY [0..9] OF INTEGER",
            "|a := TRUE": "a : BOOLEAN",
            "a[|i +": "i : [0..8]",
            "Shapes.Si|des": "CONST Sides = 4",
            "Shapes.|Area": "PROCEDURE Area(VAR w, h : REAL; n : CARDINAL) : REAL",
            ": |Point": "TYPE Point = RECORD\n  x : REAL;\n  y : REAL;\n  tint : Colour;\nEND",
            ": |Colour": "TYPE Colour = (red, green)",
            "p.|y": "y : REAL",
            "DO |tint": "tint : Colour",
            "BE|GIN\n": None,
        }.items():
            self.assertEqual(self.editor.hover(uri, marked), expected)
        self.assert_leads(uri, "|a := TRUE", main, "|a : BOOLEAN")
        self.assert_leads(uri, "DO |tint", main, "|tint :")
        self.assert_leads(uri, ":= |green", main, "|green)")
        self.assert_leads(uri, "IMPORT |Shapes", module, "|Shapes;")
        self.assert_leads(uri, "Shapes.|Area", module, "|Area")
        library = self.setup.build.resolve() / "lib/parc/stdlib/InOut.par"
        self.assert_leads(uri, "; Write|Ln", library, "|WriteLn;")
        self.assertIsNone(self.editor.ask("definition", uri, ": |REAL"))
        heading = self.open("Shapes.par", SHAPES)
        body = self.editor.ask("definition", heading, "|Area")
        self.assertEqual(body["range"]["start"]["line"], 5)

    def test_a_forall_tells_its_barriers(self) -> None:
        self.write("Shapes.par", SHAPES)
        uri = self.open("main.par", MODULA)
        said = self.editor.hover(uri, "FOR|ALL") or ""
        self.assertIn("1 left; 1 temporary\n  barrier 1: anti dependence on a\n", said)
        self.assertIn("line 9: a[i + 1] is read", said)
        self.assertIn(said, self.output("explain", "--", self.write("main.par", MODULA)))

    def test_fortran_finds_its_other_files(self) -> None:
        grid = self.write("z.f90", GRID)
        twice = self.write("twice.f", "      FUNCTION TWICE(X)\n      TWICE = 2 * X\n      END\n")
        self.write("another.f90", GRID + FORTRAN)
        main = self.write("main.f90", FORTRAN)
        uri = self.open("main.f90", FORTRAN)
        self.assertEqual(self.editor.diagnostics(uri), [])
        for marked, expected in {
            "warm(|room": "TYPE(cell) :: Room",
            "2:|n": "INTEGER, PARAMETER :: n = 8",
            "%|heat": "REAL(8) :: heat(n)",
            "|warm": "SUBROUTINE warm(c, by)\n  TYPE(cell), INTENT(INOUT) :: c\n  REAL :: by",
            "|twice": "REAL FUNCTION TWICE(X)\n  REAL :: X",
        }.items():
            self.assertEqual(self.editor.hover(uri, marked), expected)
        self.assertIn("anti dependence", self.editor.hover(uri, "|forall") or "")
        self.assert_leads(uri, "warm(|room", main, "|Room")
        self.assert_leads(uri, "use |grid", grid, "|grid")
        self.assert_leads(uri, "(|cell", grid, "|cell")
        self.assert_leads(uri, "|twice", twice, "|TWICE")
        self.assert_leads(self.open("z.f90", GRID), "|c%heat =", grid, ":: |c\n")

    def test_outline(self) -> None:
        def names(symbols: Json) -> Json:
            return {each["name"]: names(each["children"]) for each in symbols}

        modula = self.editor.ask("documentSymbol", self.open("main.par", MODULA))
        self.assertEqual(list(names(modula)["Main"]), ["Colour", "Point", "p", "a", "Hide"])
        fortran = self.editor.ask("documentSymbol", self.open("grid.f90", GRID))
        self.assertEqual(names(fortran), {"grid": {"n": {}, "cell": {}, "warm": {"c": {}}}})

    def test_malformed_messages(self) -> None:
        editor = self.editor
        for body, code in {b"{": -32700, b'"\xff"': -32700, b"[1]": -32600, b"{}": -32600}.items():
            editor.send_body(body)
            self.assertEqual(editor.response()["error"]["code"], code)
        editor.send_bytes(b"noise\r\n\r\nContent-Length: -5\r\n\r\nContent-Length: 1e99x")
        editor.send_bytes(b"Content-Length: 99999999999999999999\r\n\r\n".rjust(1100))
        uri = self.open("p.par", MODULA)
        odd: Json
        for odd in (None, 1, "x", [], {"uri": 1}, {"uri": uri, "text": 2, "line": -1}):
            params = {"textDocument": odd, "contentChanges": [odd], "position": odd}
            for method in ("didOpen", "didChange", "didSave"):
                editor.notify(f"textDocument/{method}", params)
            self.assertIsNone(editor.request("textDocument/hover", params).get("result"))
        self.assertEqual(editor.request("textDocument/rename", {})["error"]["code"], -32601)
        self.assertEqual(editor.hover(uri, "p.|y"), "y : REAL")

    def test_damaged_texts_get_an_answer(self) -> None:
        chance = random.Random(8)
        for path in sorted((ROOT / "samples").rglob("*.par"))[:12]:
            text = path.read_text()
            cut = chance.randrange(len(text))
            uri = self.open("p.par", text[:cut] + text[cut + 9 :])
            for each in self.editor.diagnostics(uri):
                self.assertNotIn("could not be checked", each["message"])
        for text in ("", "\0", "MODULE M; BEGIN x := " + "(" * 100_000):
            (error,) = self.editor.diagnostics(self.open("p.par", text))
            self.assertNotIn("could not be checked", error["message"])

    def test_memory_stays_level(self) -> None:
        def pages_after(rounds: range) -> int:
            for k in rounds:
                uri = self.open(f"{k}.par", program(f"x{k} := 1") + " " * 100_000)
                self.editor.hover(uri, "|WriteLn")
                self.editor.close(uri)
            self.editor.diagnostics(uri)
            return int(Path(f"/proc/{self.editor.server.pid}/statm").read_text().split()[1])

        before = pages_after(range(10))
        self.assertLess(pages_after(range(10, 70)), before + 200)

    def test_life_cycle(self) -> None:
        early = self.launch()
        self.assertEqual(early.request("shutdown")["error"]["code"], -32002)
        early.notify("exit")
        self.assertEqual(early.server.wait(), 1)
        self.assertIsNone(self.editor.request("shutdown")["result"])
        self.assertEqual(self.editor.request("textDocument/hover")["error"]["code"], -32600)
        self.editor.notify("exit")
        self.assertEqual(self.editor.server.wait(), 0)
