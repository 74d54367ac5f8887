"""The build cache is used when it may be, and never otherwise."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

from runner.command_case import CommandCase, program

COUNTING_COMPILER = '#!/bin/sh\necho >> compilations; exec cc "$@" -O0\n'
SIZE = program("WriteInt(N, 0)", "CONST N = 3;")
IMPORTER = program("WriteInt(N, 0)", "FROM Sizes IMPORT N;")


def sizes(value: int) -> str:
    definition = f"DEFINITION MODULE Sizes; CONST N = {value}; END Sizes.\n"
    return definition + "IMPLEMENTATION MODULE Sizes; END Sizes.\n"


class Cache(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.variables["CC"] = str(self.write("counting", COUNTING_COMPILER, 0o755))
        self.write("compilations", "")
        self.write("p.par", SIZE)

    def compilations(self) -> int:
        return len((self.folder / "compilations").read_text())

    def test_unchanged_program_is_compiled_once(self) -> None:
        self.assertEqual(self.output("run", "p.par"), "3")
        self.write("p.par", SIZE)
        self.assertEqual(self.output("run", "p.par", "--threads", "3", "--", "x"), "3")
        self.output("build", "p.par")
        self.assertEqual(self.compilations(), 1)
        self.assertEqual(self.cache.stat().st_mode & 0o077, 0)

    def test_warnings_show_every_time(self) -> None:
        self.write("p.par", program("IF n > 0 THEN n := 1 DIV 0 END", "VAR n : INTEGER;"))
        for _ in range(2):
            self.assertIn("warning", self.parc("run", "p.par").errors)

    def test_edit_that_keeps_size_and_time(self) -> None:
        path = self.folder / "p.par"
        self.output("run", "p.par")
        before = path.stat()
        self.write("p.par", SIZE.replace("3", "4"))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(self.output("run", "p.par"), "4")

    def test_import_that_changes_or_is_shadowed(self) -> None:
        self.write("p.par", IMPORTER)
        for value, name in enumerate(["lib/Sizes.par", "lib/Sizes.par", "Sizes.par"]):
            self.write(name, sizes(value))
            self.assertEqual(self.output("run", "p.par", "-I", "lib"), str(value))

    def test_each_option_counts(self) -> None:
        variants = ["", "-DN=4", "-DN=5", "--no-elim", "--unchecked", "--fast-math", "-lm"]
        for options in variants:
            self.output("run", "p.par", *options.split())
        self.output("run", "p.par", CFLAGS="-g")
        self.assertEqual(self.compilations(), len(variants) + 1)

    def test_new_compiler_or_parc(self) -> None:
        shutil.copytree(self.setup.build / "lib", self.folder / "lib")
        shutil.copy(self.setup.parc, self.folder)
        for count, changed in enumerate(["p.par", "counting", "parc", "lib/parc/libpar.a"], 1):
            os.utime(self.folder / changed, (0, 0))
            self.assertEqual(self.start("./parc", "run", "p.par").output, "3")
            self.assertEqual(self.compilations(), count)

    def test_damaged_entry_is_rebuilt(self) -> None:
        self.output("run", "p.par")
        (entry,) = self.cache.iterdir()
        for size in [0, 5000]:
            os.truncate(entry, size)
            self.assertEqual(self.output("run", "p.par"), "3")

    def test_parallel_runs(self) -> None:
        with ThreadPoolExecutor(4) as pool:
            outputs = list(pool.map(lambda _: self.output("run", "p.par"), range(4)))
        self.assertEqual(outputs, ["3"] * 4)
        self.assertEqual(len(os.listdir(self.cache)), 1)

    def test_oldest_entries_are_dropped(self) -> None:
        self.cache.mkdir(0o700)
        for age in range(600):
            (self.cache / str(age)).touch()
            os.utime(self.cache / str(age), (1000 - age, 1000 - age))
        self.output("run", "p.par")
        names = os.listdir(self.cache)
        self.assertEqual((len(names), "0" in names, "599" in names), (500, True, False))
        os.truncate(self.cache / "0", 300 << 20)
        os.utime(self.cache / "0", (1000, 1000))
        self.output("run", "p.par", "-DN=4")
        self.assertEqual(len(os.listdir(self.cache)), 2)

    def test_without_a_home(self) -> None:
        for _ in range(2):
            self.assertEqual(self.output("run", "p.par", XDG_CACHE_HOME="", HOME="/dev/null"), "3")
        self.assertEqual(self.compilations(), 1)

    def test_folder_that_others_can_write_is_not_used(self) -> None:
        folders = [self.cache, self.temporary / f"parc-cache-{os.geteuid()}"]
        for folder in folders:
            folder.mkdir()
            folder.chmod(0o777)
        self.assertEqual(self.output("run", "p.par"), "3")
        self.assertEqual([os.listdir(folder) for folder in folders], [[], []])
