"""What holds for every option that writes a file, and for text that looks like syntax."""

import os
import re
from xml.etree import ElementTree

from runner.command_case import CommandCase, program

SOURCE = program("FORALL i : [0..8] IN SYNC a[i] := a[i + 1] + Parts.step END; WriteInt(a[0], 0)",
                 "IMPORT Parts; VAR a : ARRAY [0..9] OF INTEGER;")
PARTS = "DEFINITION MODULE Parts;\nCONST step = 1;\nEND Parts.\n"
BENCH = "bench p.par --threads 1 --repeats 1 --warmup 0"

# Each lacks only the path.
WRITERS = ["build p.par -o", "emit p.par -o", "explain p.par -o", "explain p.par --report",
           "interp p.par --report", "sim p.par --machine ring:2 --json",
           "sim p.par --machine ring:2 --report", "net ring:64 --route random --json -o",
           "net ring:4 --svg", f"{BENCH} --json", f"{BENCH} --report"]

WRITING_OPTION = r"^  (-[\w-]+)\S*(?: --\S+)? P\S+ +(?:write|draw)"

ODD = "a b'c\"d %s%n */ ??/ \\ <b>&amp;</script><!--"


class Outputs(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.write("p.par", SOURCE)
        self.write("Parts.def", PARTS)

    def test_the_list_of_writers_is_complete(self) -> None:
        known = {(words.split()[0], words.split()[-1]) for words in WRITERS}
        for command in re.findall(r"^  ([a-z]+) ", self.output("--help"), re.MULTILINE):
            text = self.output(command, "--help")
            for option in re.findall(WRITING_OPTION, text, re.MULTILINE):
                self.assertIn((command, option), known)

    def test_no_source_is_replaced(self) -> None:
        sources = {"p.par": SOURCE, "Parts.def": PARTS, "other.f90": "end\n"}
        self.write("other.f90", "end\n")
        (self.folder / "link").symlink_to("other.f90")
        for words in WRITERS:
            for name in *sources, "link":
                with self.subTest(f"{words} {name}"):
                    self.assert_fails(self.parc(*words.split(), name), 2, "source")
        for name, text in sources.items():
            self.assertEqual((self.folder / name).read_text(), text)

    def test_a_listing_replaces_the_one_before(self) -> None:
        self.write("listing.par", "old")
        self.output("emit", "--stage", "async", "p.par", "-o", "listing.par")
        self.assertEqual(self.output("interp", "listing.par"), "1")

    def test_a_full_disk_keeps_the_old_file(self) -> None:
        for words in WRITERS:
            with self.subTest(words):
                self.assert_fails(self.parc(*words.split(), "/dev/full"), 2, "No space left")
                if words.startswith(("bench", "sim")):
                    continue  # the limit would stop their own working files first
                self.write("result", "old")
                limited = self.start("prlimit", "--fsize=50", self.setup.parc, *words.split(),
                                     "result")
                self.assert_fails(limited, 2, "cannot write 'result'")
                self.assertEqual((self.folder / "result").read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["Parts.def", "p.par", "result"])
        self.assertEqual(os.listdir(self.temporary), [])

    def test_odd_paths_and_strings_stay_text(self) -> None:
        pieces = ODD.split('"')
        statements = f"""WriteString("{pieces[0]}"); Write('"'); WriteString("{pieces[1]}");"""
        path = self.write(f"{ODD}.par", program(
            f"{statements} FORALL i : [0..3] IN PARALLEL a[i] := i END; a[a[3] + 1] := 0",
            "VAR a : ARRAY [0..3] OF INTEGER;"))
        for words in ["run --profile", "interp", "sim --machine ring:2",
                      "run --target mpi --ranks 2"]:
            with self.subTest(words):
                result = self.parc(*words.split(), path)
                self.assert_fails(result, 3, f"{path}:5:")
                self.assertEqual(result.output, ODD)

    def test_odd_paths_stay_text_in_pages(self) -> None:
        path = self.write(f"{ODD}.par", SOURCE + f"(* {ODD} *)")
        (path.parent / "Parts.def").write_text(PARTS)
        for words in WRITERS:
            if words.endswith("--report"):
                with self.subTest(words):
                    command = [str(path) if word == "p.par" else word for word in words.split()]
                    self.output(*command, "page")
                    page = (self.folder / "page").read_text()
                    self.assertNotRegex(page, "<b>&amp;|</script><!--")
        pattern = self.write(f"{ODD}.txt", "1 2 3 0")
        self.output("net", "ring:4", "--route", pattern, "--svg", "drawing")
        self.assertTrue(ElementTree.parse(self.folder / "drawing").getroot().tag.endswith("svg"))
