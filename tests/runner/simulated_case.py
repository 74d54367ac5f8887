"""The base of the tests that read the simulator's figures for the program in p.par."""

import json
from typing import Any

from .command_case import CommandCase
from .shell import Result


class SimulatedCase(CommandCase):
    def setUp(self) -> None:
        super().setUp()
        self.variables["CFLAGS"] = "-O0"

    def sim(self, machine: str, *words: str, text: str = "") -> Result:
        command = (self.setup.parc, "sim", "p.par", "--machine", machine, "--json", "f.json")
        return self.setup.run((*command, *words), self.folder, self.variables, text)

    def figures(self, machine: str, *words: str, text: str = "") -> Any:
        result = self.sim(machine, *words, text=text)
        self.assertEqual(result.status, 0, result.errors)
        figures = json.loads((self.folder / "f.json").read_text())
        return figures | {"output": result.output, "summary": result.errors}

    def assert_figures(self, figures: Any, **wanted: object) -> None:
        self.assertEqual({name: figures[name] for name in wanted}, wanted)
