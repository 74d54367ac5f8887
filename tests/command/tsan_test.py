"""The threads runtime under ThreadSanitizer, as mk/tsan.mk builds it."""

from runner.command_case import CommandCase, program
from runner.shell import ROOT, Result, Word

UNIT_TESTS = ("collective", "forall", "waiting")
PROGRAMS = (
    "samples/jacobi.par",
    "samples/networks/n-body.par",
    "tests/programs/forall/bounded-buffer.par",
    "tests/programs/networks/forall-in-node.par",
)


class ThreadSanitizer(CommandCase):
    def sanitized(self, executable: Word, **variables: str) -> Result:
        build = f"BUILD={self.setup.build.resolve()}"
        made = self.start("make", "-s", "-C", ROOT, build, executable)
        self.assertEqual(made.status, 0, made.errors)
        # The sanitizer needs addresses that a kernel's randomisation may take.
        command = ("setarch", "-R", executable)
        return self.start(*command, TSAN_OPTIONS="atexit_sleep_ms=0", **variables)

    def compiled(self, source: Word) -> Result:
        self.output("emit", source, "-o", "program.c")
        settings = {"PAR_THREADS": "5", "PAR_GRAIN": "0", "PAR_PROFILE": "1"}
        return self.sanitized(self.folder / "program.tsan", **settings)

    # One test, since two makes at once would write the same objects.
    def test_only_a_true_race_is_reported(self) -> None:
        for name in UNIT_TESTS:
            result = self.sanitized(self.setup.build.resolve() / f"tsan/runtime_{name}_test")
            self.assertEqual(result.status, 0, result.output + result.errors)
        for source in PROGRAMS:
            result = self.compiled(ROOT / source)
            self.assertEqual(result.status, 0, result.errors)
            self.assertNotIn("ThreadSanitizer", result.errors)

        race = "FORALL i : [0..2999999] IN PARALLEL a[i * i MOD 7] := a[i MOD 7] + 1 END"
        self.write("race.par", program(race, "VAR a : ARRAY [0..6] OF INTEGER;"))
        self.assertIn("ThreadSanitizer: data race", self.compiled("race.par").errors)
