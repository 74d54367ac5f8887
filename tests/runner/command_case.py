"""The base of the tests in tests/command, which use parc as a person at a terminal would."""

import unittest
from pathlib import Path

from .shell import Result, Setup, Word, encode


def program(statements: str, declarations: str = "") -> str:
    """A module that can write. Its declarations are in line 3, and its statements in line 5."""
    imports = "FROM InOut IMPORT Write, WriteInt, WriteLn, WriteString;"
    return f"MODULE Test;\n{imports}\n{declarations}\nBEGIN\n{statements}\nEND Test.\n"


class CommandCase(unittest.TestCase):
    """Each test has an empty working folder, and a cache and a TMPDIR of its own."""

    def __init__(self, method: str, setup: Setup) -> None:
        super().__init__(method)
        self.setup = setup

    def setUp(self) -> None:
        self.folder = self.setup.new_folder()
        self.temporary = self.setup.new_folder()
        self.cache = self.setup.new_folder() / "parc"
        self.variables = {"XDG_CACHE_HOME": str(self.cache.parent), "TMPDIR": str(self.temporary)}

    def write(self, name: str, text: str, mode: int = 0o644) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(encode(text))
        path.chmod(mode)
        return path

    def start(self, *words: Word, **variables: str) -> Result:
        return self.setup.run(words, self.folder, self.variables | variables)

    def parc(self, *words: Word, **variables: str) -> Result:
        return self.start(self.setup.parc, *words, **variables)

    def output(self, *words: Word, **variables: str) -> str:
        """What a command that must succeed prints."""
        result = self.parc(*words, **variables)
        self.assertEqual(result.status, 0, result.errors)
        return result.output

    def assert_fails(self, result: Result, status: int, *phrases: str) -> None:
        self.assertEqual(result.status, status, result.errors)
        for phrase in phrases:
            self.assertIn(phrase, result.errors)
