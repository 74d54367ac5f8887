"""The manual says what parc does, and its checker notices when it does not."""

from collections.abc import Callable
from pathlib import Path

from docs import all_pages, check_page
from runner.command_case import CommandCase
from runner.shell import ROOT


class Manual(CommandCase):
    """It gets a test for each page."""


def page_test(path: Path) -> Callable[[Manual], None]:
    def test(case: Manual) -> None:
        if problems := check_page(case.setup, path):
            case.fail("\n".join(["", *problems, "tests/docs.py --update PAGE rewrites outputs"]))

    return test


for page in all_pages():
    setattr(Manual, f"test_{page.relative_to(ROOT)}", page_test(page))


def fenced(marks: str, *lines: str) -> str:
    return "\n".join([f"```{marks}", *lines, "```", ""])


class Checker(CommandCase):
    def problems(self, text: str) -> str:
        return "\n".join(check_page(self.setup, self.write("page.md", text)))

    def test_accepts_a_true_page(self) -> None:
        text = "# A `b`, c\n[here](#a-b-c) `parc emit FILE [--stage STAGE]` `a[i](x)`\n"
        text += fenced("text file=words", "one", "two", "three")
        text += fenced("console", "$ cat \\", "  words", "o...e", "...", "$ mkdir d; cd d")
        text += fenced("console", "$ ls ../w*", "../words", "$ false", "$ echo $?", "1")
        text += fenced("console timed", "$ echo 'took   12.5 ms'", "took 3 s")
        text += fenced("sh", "CC=gcc parc run absent.par --threads 2 | less  # why", "make test")
        text += fenced("make from=Makefile", "BUILD ?= build", "...", "JOBS ?= ...")
        self.assertEqual(self.problems(text), "")

    def test_notices_each_kind_of_fault(self) -> None:
        for text, phrase in [
            (fenced("console", "$ echo 1", "2"), "page.md:2: echo 1 prints something else"),
            (fenced("console", "$ echo 1; echo 2", "1"), "+2"),
            (fenced("console", "$ echo a; echo b", "...", "a"), "prints something else"),
            (fenced("console timed", "$ echo took 1 s", "needed 1 s"), "prints something else"),
            (fenced("console", "$ false"), "ends with status 1"),
            (fenced("", "parc run a.par"), "say what the block holds"),
            (fenced("sh", "$ parc run a.par"), "a console block starts with"),
            (fenced("sh", "true && parc emit a.par --stage b"), "--stage takes"),
            (fenced("sh", "parc run samples/absent.par"), "there is no samples/absent.par"),
            (fenced("make from=Makefile", "absent"), "no excerpt of Makefile"),
            ("`make absent`", "no target absent"),
            ("`parc frob`", "no command frob"),
            ("\n`parc run\n--races`", "page.md:2: parc run has no option --races"),
            ("[a](absent.md)", "leads nowhere"),
            ("# One\n[a](page.md#two)", "no heading"),
        ]:
            self.assertIn(phrase, self.problems(text))

    def test_rewrites_only_wrong_outputs(self) -> None:
        path = self.write("page.md", fenced("console", "$ seq 2", "7", "$ seq 9", "1", "..."))
        self.assertEqual(check_page(self.setup, path, rewrites=True), [])
        expected = fenced("console", "$ seq 2", "1", "2", "$ seq 9", "1", "...")
        self.assertEqual(path.read_text(), expected)
