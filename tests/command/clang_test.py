"""clang as the C compiler of programs. `CC=clang make test` tries it on everything."""

from runner.command_case import CommandCase
from runner.shell import ROOT

PROGRAMS = ["samples/jacobi.par", "samples/graph-search.par", "samples/networks/token-ring.par",
            "tests/programs/fortran/shallow-water.f90",
            "tests/programs/errors/endless-recursion.par"]


class Clang(CommandCase):
    def test_programs_behave_as_in_the_interpreter(self) -> None:
        for name in PROGRAMS:
            with self.subTest(name):
                expected = self.parc("interp", ROOT / name)
                result = self.parc("run", "--threads", "3", ROOT / name, CC="clang", PAR_GRAIN="0")
                self.assertEqual((result.status, result.output), (expected.status, expected.output),
                                 result.errors)

    def test_simulated_machine(self) -> None:
        path = ROOT / "samples/postfix-sums.par"
        self.assertEqual(self.output("sim", path, "--machine", "hypercube:2", CC="clang"),
                         self.output("interp", path))
