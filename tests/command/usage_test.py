"""Commands, options, statuses and the shape of what is printed."""

import json
import os
import pty
import subprocess

from runner.command_case import CommandCase, program

COMMANDS = ["run", "build", "check", "emit", "explain", "interp"]
SIZE = program("WriteInt(N, 0); WriteLn", "CONST N = 3;")
SHIFT = program(
    "FORALL i : [0..8] IN SYNC a[i] := a[i + 1] + i END; WriteInt(a[8], 0); WriteLn",
    "VAR a : ARRAY [0..9] OF INTEGER;",
)
ARGUMENTS = program(
    "FOR k := 1 TO Narg() - 1 DO IF GetArg(word, k) THEN WriteString(word); WriteLn END END",
    "FROM Args IMPORT GetArg, Narg; VAR k : CARDINAL; word : ARRAY [0..40] OF CHAR;",
)


class Usage(CommandCase):
    def test_help_and_version(self) -> None:
        overview = self.output("--help")
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Usage: parc {command} FILE", self.output(command, "--help"))
        self.assertRegex(overview, r"\[-- ARGS\]\s+Run a program on a simulated")
        self.assertIn("--races", self.output("help", "interp"))
        self.assertNotIn("--races", self.output("build", "-h"))
        self.assertRegex(self.output("--version"), r"^parc \d+\.\d+\.\d+\n$")

    def test_wrong_usage_is_status_2(self) -> None:
        self.write("p.par", SIZE)
        for words, phrase in [
            ("", "Usage:"),
            ("frob p.par", "unknown command 'frob'"),
            ("p.par", "parc run p.par"),
            ("run", "no file"),
            ("run absent.par", "'absent.par': No such file"),
            ("run .", "Is a directory"),
            ("check /dev/zero", "larger than the limit"),
            ("run p.par extra", "after '--'"),
            ("check p.par -- extra", "takes one file"),
            ("run p.par --frob", "unknown option '--frob'"),
            ("run p.par -Z", "unknown option '-Z'"),
            ("run p.par --stats=1", "takes no value"),
            ("run p.par --races", "has no option --races"),
            ("run p.par --threads", "needs a value"),
            ("run p.par --threads 0", "from 1 to"),
            ("run p.par --threads 2x", "not '2x'"),
            ("run p.par --threads 99999999999999999999", "from 1 to"),
            ("run p.par --target gpu", "takes threads|mpi"),
            ("emit p.par --stage llvm", "ast|ir|async|c"),
            ("interp p.par --model pram", "erew|crew|crcw"),
            ("explain p.par --json --dot", "exclude"),
            ("explain p.par --report -", "--report needs a file"),
            ("interp p.par --report -", "--report needs a file"),
            ("bench p.par --report -", "--report needs a file"),
            ("net ring:4 --svg -", "--svg needs a file"),
            ("explain p.par --report a -o a", "same file"),
            ("net ring:4 --svg a -o a", "same file"),
            ("run p.par -D N", "NAME=VALUE"),
            ("run p.par -D M=1", "-D M=1"),
            ("run p.par -D N=three", "-D N=three"),
        ]:
            with self.subTest(words):
                result = self.parc(*words.split())
                self.assert_fails(result, 2, phrase)
                self.assertEqual(result.output, "")

    def test_rejected_program_is_status_1(self) -> None:
        self.write("p.par", program("x := 1"))
        for command in COMMANDS:
            self.assert_fails(self.parc(command, "p.par"), 1, "p.par:5:1: error: ", "x := 1")
        self.write("q.par", "MODULE Q; BEGIN IF END Q.")
        self.assert_fails(self.parc("emit", "--stage", "ast", "q.par"), 1, "q.par:1:")

    def test_run_time_error_is_status_3(self) -> None:
        statements = "Write('a'); WriteLn; WriteInt(1 DIV n, 0)"
        self.write("p.par", program(statements, "VAR n : INTEGER;"))
        for command in ["run", "interp"]:
            result = self.parc(command, "p.par")
            self.assert_fails(result, 3, "p.par:5:31: runtime error: division by zero")
            self.assertEqual(result.output, "a\n")

    def test_options_stand_anywhere_and_the_last_definition_wins(self) -> None:
        self.write("p.par", SIZE)
        self.assertEqual(self.output("interp", "p.par"), "3\n")
        self.assertEqual(self.output("interp", "-DN=-4", "p.par"), "-4\n")
        self.assertEqual(self.output("-D", "N=5", "interp", "p.par", "-D", "N=6"), "6\n")

    def test_arguments_reach_the_program_untouched(self) -> None:
        self.write("p.par", ARGUMENTS)
        words = ["--help", "a b", "$(x)", "--"]
        for command in ["run", "interp"]:
            self.assertEqual(self.output(command, "p.par", "--", *words).splitlines(), words)

    def test_stats_count_barriers(self) -> None:
        self.write("p.par", SHIFT)
        self.assertRegex(self.parc("run", "p.par", "--stats").errors, r"barriers: \d+")
        self.assertEqual(self.parc("run", "p.par").errors, "")

    def test_stages(self) -> None:
        self.write("p.par", SHIFT)
        self.assertIn("Test", self.output("emit", "p.par", "--stage", "ast"))
        self.assertIn("forall sync i", self.output("emit", "p.par", "--stage", "ir"))
        self.assertIn("IN PARALLEL", self.output("emit", "p.par", "--stage=async"))
        self.assertIn('#include "runtime/par.h"', self.output("emit", "p.par"))
        self.assertEqual(self.output("emit", "p.par", "-o", "p.c"), "")
        self.assertEqual((self.folder / "p.c").read_text(), self.output("emit", "p.par"))

    def test_explain_formats(self) -> None:
        self.write("p.par", SHIFT)
        (entry,) = json.loads(self.output("explain", "p.par", "--json"))["foralls"]
        wanted = {"line": 5, "mode": "sync", "barriers": 1, "temporaries": 1}
        self.assertEqual({name: entry[name] for name in wanted}, wanted)
        self.assertGreaterEqual(entry["sync_points"], 1)
        (reason,) = entry["reasons"]
        wanted = {"variable": "a", "kind": "anti", "from_line": 5, "to_line": 5}
        self.assertEqual({name: reason[name] for name in wanted}, wanted)
        self.assertIn("digraph", self.output("explain", "p.par", "--dot"))
        self.assertIn("barrier", self.output("explain", "p.par"))

    def test_line_endings_and_byte_order_mark_change_nothing(self) -> None:
        wrong = program("x := 1")
        for name, text in [("shift", SHIFT), ("wrong", wrong)]:
            self.write("p.par", text)
            clean = self.parc("run", "p.par")
            self.write("p.par", "\ufeff" + text.replace("\n", "\r\n").rstrip())
            self.assertEqual(self.parc("run", "p.par"), clean, name)

    def test_odd_paths_stay_text(self) -> None:
        name = "-d i%s\"r\\/*é $(touch x)'??/\n.par"
        self.write(name, program("WriteInt(1 DIV n, 0)", "VAR n : INTEGER;"))
        for command in ["run", "interp"]:
            self.assert_fails(self.parc(command, "--", name), 3, f"{name}:5:10: runtime error")
        self.assertEqual(json.loads(self.output("explain", "--json", "--", name))["foralls"], [])
        self.assertFalse((self.folder / "x").exists())

    def test_a_path_that_is_no_utf8_stays_a_string_in_json(self) -> None:
        path = self.write("\udce9.par", SHIFT)
        (entry,) = json.loads(self.output("explain", "--json", path.name))["foralls"]
        self.assertEqual(entry["file"], "\ufffd.par")

    def test_works_through_a_link(self) -> None:
        self.write("p.par", SIZE)
        (self.folder / "link").symlink_to(self.setup.parc)
        self.assertEqual(self.start("./link", "run", "p.par").output, "3\n")

    def test_output_that_cannot_be_written_is_reported(self) -> None:
        self.write("p.par", SIZE)
        result = self.start("sh", "-c", '"$0" emit p.par > /dev/full', self.setup.parc)
        self.assert_fails(result, 2, "No space left")

    def test_colour_only_on_a_terminal_that_wants_it(self) -> None:
        path = self.write("p.par", program("x := 1"))
        self.assertNotIn("\x1b", self.parc("check", path, TERM="xterm").errors)
        for no_color, has_colour in [("", True), ("1", False)]:
            screen, terminal = pty.openpty()
            variables = {"TERM": "xterm", "NO_COLOR": no_color}
            subprocess.run([self.setup.parc, "check", path], stderr=terminal, env=variables)
            self.assertEqual(b"\x1b" in os.read(screen, 1000), has_colour)
            os.close(screen)
            os.close(terminal)
