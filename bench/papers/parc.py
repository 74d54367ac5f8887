"""Runs parc for the scripts of this folder."""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parent.parent

Facts = dict[str, Any]


def output_of(*words: object, given: str = "", folder: str | None = None) -> str:
    command = [str(word) for word in words]
    result = subprocess.run(command, input=given, cwd=folder, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


@dataclass
class Parc:
    executable: Path

    def net(self, spec: str, *options: object) -> Facts:
        facts: Facts = json.loads(output_of(self.executable, "net", spec, "--json", *options))
        return facts

    def route(self, spec: str, pattern: object, *options: object) -> Facts:
        return self.net(spec, "--route", pattern, "--no-paths", *options)

    def sim(self, program: Path, spec: str, *options: object) -> Facts:
        """The figures of a run, and its `output`."""
        with tempfile.TemporaryDirectory() as folder:
            words = "sim", program, "--machine", spec, "--json", "figures", *options
            output = output_of(self.executable.resolve(), *words, folder=folder)
            facts: Facts = json.loads(Path(folder, "figures").read_text())
        return facts | {"output": output}


def option_parser(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--parc", type=Path, default=ROOT / "build/parc")
    return parser
