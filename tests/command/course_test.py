"""What the pages of the course cannot check by themselves."""

import re
import shutil

from runner.command_case import CommandCase
from runner.shell import ROOT

COURSE = ROOT / "docs" / "course"


class Course(CommandCase):
    def test_the_patch_still_fits_the_compiler(self) -> None:
        patch = COURSE / "swap.patch"
        shutil.copytree(ROOT / "src", self.folder / "src")
        changed = re.findall(r"^\+\+\+ b/(.*\.c)$", patch.read_text(), re.MULTILINE)
        flags = ["-std=c11", "-D_GNU_SOURCE", "-Isrc", f"-I{self.setup.build}/gen"]
        for command in [
            ["patch", "-p1", "--batch", f"--input={patch}"],
            ["bison", "-Wall", "-Werror", "-o", "parser.c", "src/parser/modula.y"],
            ["cc", "-fsyntax-only", "-Wall", "-Werror", *flags, *changed],
        ]:
            result = self.start(*command)
            self.assertEqual(result.status, 0, result.output + result.errors)

    def test_every_program_is_run_by_a_page(self) -> None:
        pages = "".join(page.read_text() for page in COURSE.glob("*.md"))
        commands = "\n".join(re.findall(r"^\$ .*parc .*", pages, re.MULTILINE))
        for program in COURSE.rglob("*.par"):
            self.assertIn(f" {program.relative_to(COURSE)}", commands)
