"""The table in docs/machines.md is what `make papers` prints."""

import sys

from runner.command_case import CommandCase
from runner.shell import ROOT


class Papers(CommandCase):
    def rows(self, *parts: str) -> list[str]:
        script = ROOT / "bench/papers/papers.py"
        result = self.start(sys.executable, script, "--parc", self.setup.parc, *parts)
        self.assertEqual(result.status, 0, result.errors)
        return result.output.splitlines()

    def assert_documented(self, *parts: str) -> None:
        manual = (ROOT / "docs/machines.md").read_text(encoding="utf-8").splitlines()
        self.assertEqual([row for row in self.rows(*parts) if row not in manual], [])

    def test_networks(self) -> None:
        self.assert_documented("Permutation networks", "De Bruijn", "Dragon net")

    def test_communication_of_programs(self) -> None:
        self.assert_documented("All-to-all broadcast", "Faults")

    def test_figures_that_depend_on_the_compilers_operations(self) -> None:
        self.assertEqual([row for row in self.rows("SAMD", "MATISSES") if "**no**" in row], [])
