"""Executables, the C compiler, C libraries, and what is left behind when something goes wrong."""

import os
import re
import signal
import subprocess
from pathlib import Path

from runner.command_case import CommandCase, program

HELLO = program("WriteString('hello'); WriteLn")
C_MODULE = 'DEFINITION MODULE FOR "C" mine;\nPROCEDURE answer() : INTEGER;\nEND mine.\n'
C_CALLER = program("WriteInt(answer(), 0)", "FROM mine IMPORT answer;")


class Build(CommandCase):
    def files(self) -> list[str]:
        return sorted(os.listdir(self.folder))

    def test_executable_stands_alone(self) -> None:
        self.write("src/hello.par", HELLO)
        self.output("build", "src/hello.par")
        self.assertEqual(self.files(), ["hello", "src"])
        self.assertEqual(self.start("env", "-i", "./hello").output, "hello\n")
        needed = re.findall(r"lib(\w+)\.so", self.start("readelf", "-d", "hello").output)
        self.assertLessEqual(set(needed), {"c", "m", "pthread"})
        self.assertEqual(os.listdir(self.temporary), [])

    def test_output_never_replaces_a_source(self) -> None:
        self.write("mine.def", C_MODULE)
        self.write("p.par", C_CALLER)
        self.write("hello", HELLO)
        self.write("other.par", HELLO)
        (self.folder / "alias").symlink_to("hello")
        for words in [
            "build hello",
            "build hello -o alias",
            "build hello -o other.par",
            "emit p.par -o ./p.par",
            "emit p.par -o mine.def",
        ]:
            self.assert_fails(self.parc(*words.split()), 2, "source")
        self.assertEqual((self.folder / "hello").read_text(), HELLO)
        self.assertEqual((self.folder / "mine.def").read_text(), C_MODULE)

    def test_output_that_cannot_be_written(self) -> None:
        self.write("p.par", HELLO)
        self.assert_fails(self.parc("build", "p.par", "-o", "no/p"), 2, "cannot write 'no/p'")
        self.assert_fails(self.parc("build", "p.par", "-o", "."), 2, "Is a directory")
        self.write("p", "old")
        limited = self.start("sh", "-c", 'ulimit -f 8; exec "$0" build p.par', self.setup.parc)
        self.assert_fails(limited, 2, "cannot write 'p'")
        self.assertEqual(self.files(), ["p", "p.par"])
        self.assertEqual((self.folder / "p").read_text(), "old")

    def test_interrupt_leaves_nothing(self) -> None:
        self.write("p.par", HELLO)
        os.mkfifo(self.folder / "started")
        self.write("slow", "#!/bin/sh\ntouch $TMPDIR/part; echo > started; sleep 1000\n", 0o755)
        variables = self.setup.environment() | self.variables | {"CC": "./slow"}
        command = [str(self.setup.parc), "build", "p.par"]
        with subprocess.Popen(command, cwd=self.folder, env=variables) as process:
            self.start("cat", "started")
            process.terminate()
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(self.files(), ["p.par", "slow", "started"])
        self.assertEqual(os.listdir(self.temporary), [])

    def test_limited_address_space(self) -> None:
        self.write("p.par", HELLO)
        limited = ["sh", "-c", 'ulimit -v 800000; exec "$0" "$1" p.par', str(self.setup.parc)]
        self.assertEqual(self.start(*limited, "run").output, "hello\n")
        self.assert_fails(self.start(*limited, "interp"), 2, "ulimit -v")

    def test_missing_compiler(self) -> None:
        self.write("p.par", HELLO)
        self.assert_fails(self.parc("run", "p.par", CC="no-cc"), 2, "'no-cc'", "parc interp")
        self.assertEqual(self.output("interp", "p.par", CC="absent-cc", PATH=""), "hello\n")

    def test_broken_compiler_is_not_blamed_on_parc(self) -> None:
        self.write("p.par", HELLO)
        for variables in [{"CC": "false"}, {"CC": "true"}, {"CFLAGS": "--no-such-flag"}]:
            self.assert_fails(self.parc("run", "p.par", **variables), 2, "Check CC and CFLAGS")

    def test_compiler_messages_go_to_a_log(self) -> None:
        self.write("p.par", HELLO)
        self.write("clash.h", "extern int par_write;\n")
        result = self.parc("run", "p.par", CFLAGS="-include clash.h")
        self.assert_fails(result, 2, "bug in parc")
        self.assertEqual(len(result.errors.splitlines()), 1)
        self.assertIn("par_write", Path(result.errors.split()[-1]).read_text())

    def test_compiler_and_flags_may_be_several_words(self) -> None:
        self.write("p.par", HELLO)
        self.write("spy", '#!/bin/sh\nprintf "%s\\n" "$@" > words; exec "$@"\n', 0o755)
        self.output("run", "p.par", CC="./spy cc", CFLAGS="-O0  '-DNOTE=a b' -DX=$(false)")
        words = (self.folder / "words").read_text().splitlines()
        self.assertEqual(words[-3:], ["-O0", "-DNOTE=a b", "-DX=$(false)"])

    def test_unknown_symbol_and_library(self) -> None:
        self.write("mine.def", C_MODULE)
        self.write("p.par", C_CALLER)
        for command in ["run", "interp"]:
            self.assert_fails(self.parc(command, "p.par"), 1, "mine.def:2:11: error: ", "answer")
            self.assert_fails(self.parc(command, "p.par", "-l", "absent"), 2, "absent")

    def test_own_library_and_its_change(self) -> None:
        self.write("mine.def", C_MODULE)
        self.write("p.par", C_CALLER)
        for answer in ["41", "42"]:
            self.write("a,b/mine.c", f"int answer(void) {{ return {answer}; }}\n")
            self.start("cc", "-c", "a,b/mine.c")
            self.start("ar", "rcs", "a,b/libmine.a", "mine.o")
            self.assertEqual(self.output("run", "p.par", "-La,b", "-lmine"), answer)
        self.start("cc", "-shared", "-fPIC", "a,b/mine.c", "-o", "a,b/libshared.so")
        for command in ["run", "interp"]:
            self.assertEqual(self.output(command, "p.par", "-La,b", "-lshared"), "42")
