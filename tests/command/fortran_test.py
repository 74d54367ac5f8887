"""Fortran where a test program cannot say it: files, the tree, explanations and limits."""

import json

from runner.command_case import CommandCase

SMOOTHING = """real :: u(0:101), v(3)
integer :: i
u(1:100) = u(0:99) + u(2:101)
v = 1
where (u > 1) u = 1
do concurrent (i = 1:100)
  u(i) = sum(v)
end do
end
"""


class FortranTest(CommandCase):
    def test_files_and_includes(self) -> None:
        self.write("lib/size.inc", "      PARAMETER (N = 3)\n")
        self.write("lib/show.f", "      SUBROUTINE SHOW\n      INCLUDE 'size.inc'\n"
                                 "      PRINT '(I0)', N\n      END\n")
        self.write("main.F90", "call show\nend\n")
        self.assertEqual(self.output("run", "lib/show.f", "main.F90"), "3\n")
        self.write("lib/size.inc", "      PARAMETER (N = 4)\n")
        self.assertEqual(self.output("run", "lib/show.f", "main.F90"), "4\n")
        self.assertEqual(self.output("interp", "main.F90", "lib/show.f", "-D", "n=5"), "5\n")
        self.assert_fails(self.parc("run", "main.F90"), 1, "no subroutine 'show'", "command line")
        self.assert_fails(self.parc("run", "lib/show.f"), 1, "there is no main program")
        self.assert_fails(self.parc("run", "main.F90", "absent.f"), 2, "cannot read 'absent.f'")
        self.assert_fails(self.parc("run", "main.F90", "main.F90"), 1, "a second main program")
        self.assert_fails(self.parc("check", "lib/show.f", "-D", "M=1"), 2, "constant M")
        self.assertEqual(self.output("check", "lib/show.f"), "")

    def test_a_file_that_includes_itself(self) -> None:
        self.write("p.f90", "include 'p.f90'\ninclude 'p.f90'\n")
        self.assert_fails(self.parc("check", "p.f90"), 1, "INCLUDE at most 1000 times")

    def test_fixed_and_free_form_give_one_tree(self) -> None:
        self.write("p.f", "      DO 1 0 I=1,\n     &2\n   10 IF(I.GT.1)CALLF('A B',X(I))\n\tEND\n")
        self.write("p.f90", "do 10 i = 1, &\n 2\n10 if (i > 1) call f('A B', x(i)); end\n")
        tree = """program
  for i 1 2
    label 10
    if (> i 1)
      do (call f "A B" (call x i))
"""
        for name in ("p.f", "p.f90"):
            self.assertEqual(self.output("emit", "--stage", "ast", name), tree)

    def test_array_statements_are_explained(self) -> None:
        self.write("p.f90", SMOOTHING)
        foralls = json.loads(self.output("explain", "--json", "p.f90"))["foralls"]
        self.assertEqual([(entry["line"], entry["mode"], entry["barriers"]) for entry in foralls],
                         [(3, "sync", 1), (5, "sync", 0), (6, "parallel", 0)])
        self.assertIn("IN PARALLEL", self.output("emit", "--stage", "async", "p.f90"))

    def test_limits(self) -> None:
        def doubling(depth: int) -> str:
            steps = "".join(f"f{k + 1}(x) = f{k}(x) + f{k}(x)\n" for k in range(depth))
            return f"f0(x) = x\n{steps}y = f{depth}(y)\n"

        def blocks(depth: int) -> str:
            return "if (x > 0) then\n" * depth + "end if\n" * depth

        def shifts(depth: int) -> str:
            return "real a(9)\na = " + "eoshift(" * depth + "a" + ", 1)" * depth + "\n"

        def data(count: int) -> str:
            return f"real a(30000)\ndata (a(i), i = 1, {count}) /{', '.join(['1'] * count)}/\n"

        for under, over, phrase in (
                (blocks(11990), blocks(12001), "the limit is 12000 levels"),
                ("x = x" + "+x" * 11990 + "\n", "x = x" + "+x" * 12001 + "\n", "12000 levels"),
                (doubling(9), doubling(40), "may expand 2000 statement functions"),
                (shifts(20), shifts(1000), "too intricate"),
                (data(20000), data(20001), "at most 20000 single elements")):
            self.write("p.f90", under + "end\n")
            self.assertEqual(self.output("check", "p.f90"), "")
            self.write("p.f90", over + "end\n")
            self.assert_fails(self.parc("check", "p.f90"), 1, phrase)
