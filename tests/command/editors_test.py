"""The files in editors/: their words against the lexers', and Neovim as a real client."""

import json
import re

from runner.command_case import CommandCase, program
from runner.shell import ROOT

NEOVIM = ["nvim", "--headless", "-n", "-i", "NONE", "-u", "NORC"]

# Writes the highlight of each character of the buffer, as the first letter of its group.
PAINT = """
local lines = {}
for line = 1, vim.fn.line("$") do
  lines[line] = ""
  for column = 1, #vim.fn.getline(line) do
    local group = vim.fn.synIDattr(vim.fn.synIDtrans(vim.fn.synID(line, column, 1)), "name")
    lines[line] = lines[line] .. (group == "" and "." or group:sub(1, 1))
  end
end
return lines
"""

# Mends an error by typing, and follows a name into the library with the plug-in's own key.
EDIT = """
local function errors_become(count)
  assert(vim.wait(60000, function() return #vim.diagnostic.get(0) == count end))
  return vim.diagnostic.get(0)[1]
end
local error = errors_become(1)
vim.api.nvim_win_set_cursor(0, { error.lnum + 1, error.col })
vim.cmd("normal! cwWriteLn")
errors_become(0)
local params = vim.lsp.util.make_position_params()
local _, hover = next(vim.lsp.buf_request_sync(0, "textDocument/hover", params, 60000))
vim.cmd("normal gd")
assert(vim.wait(60000, function() return vim.fn.expand("%:t") == "InOut.par" end))
return { error.message, hover.result.contents.value, vim.fn.getline(".") }
"""


def modula_words() -> set[str]:
    words = set(re.findall(r'^"([A-Z]+)" ', (ROOT / "src/lexer/modula.l").read_text(), re.M))
    for name in ("parser/parser.c", "sema/standard_functions.c", "sema/standard_procedures.c"):
        words |= set(re.findall(r'\{"([A-Z]+)", ', (ROOT / "src" / name).read_text()))
    return words


def fortran_words() -> set[str]:
    """Those of the rules for the start of a statement, up to the ones that are refused."""
    rules = (ROOT / "src/lexer/fortran.l").read_text().split("<KEYWORDS>{")[1]
    patterns = re.findall(r"^    ([a-z(]\S*)", rules[: rules.index("equivalence")], re.M)
    return set(re.findall("[a-z]{2,}", " ".join(patterns).replace("(non_)?", "")))


class Editors(CommandCase):
    def neovim(self, name: str, text: str, script: str) -> list[str]:
        self.write(name, text)
        self.write("script.lua", script)
        command = json.dumps([str(self.setup.parc), "lsp"])
        run = "lua io.stdout:write(vim.json.encode(dofile('script.lua')))"
        result = self.start(
            *NEOVIM,
            *("--cmd", f"let &runtimepath .= ',' . $PAR_FILES | let parc_command = {command}"),
            *(name, "-c", run, "-c", "qall!"),
            PAR_FILES=str(ROOT / "editors/vim"),
            HOME=str(self.temporary),
        )
        self.assertTrue(result.output, result.errors)
        return list(json.loads(result.output))

    def test_every_keyword_is_highlighted(self) -> None:
        for name, start, words in (
            ("parmodula", "MODULE M;", modula_words()),
            ("parfortran", "program", fortran_words()),
        ):
            self.assertGreater(len(words), 60)
            path = ROOT / f"editors/textmate/syntaxes/{name}.tmLanguage.json"
            rules = json.loads(path.read_text())["patterns"]
            patterns = [rule["match"] for rule in rules if "match" in rule and "name" in rule]
            painted = self.neovim("p.par", "\n".join([start, *sorted(words)]), PAINT)
            for word, paint in zip(sorted(words), painted[1:], strict=True):
                self.assertNotIn(".", paint, word)
                self.assertTrue(any(re.fullmatch(each, word) for each in patterns), word)

    def test_comments_strings_and_numbers(self) -> None:
        for pairs in (
            {
                "(* (* REDUCE(*, x) *) IF *) x": "CCCCCCCCCCCCCCCCCCCCCCCCCCC..",
                "SCAN(*, a[1..2]) + '(*' IF": "IIII......C..C.....CCCC.SS",
            },
            {"x = 1.eq.2 /* if */ If ! do": "....CSSSSC.CCCCCCCC.SS.CCCC"},
        ):
            self.assertEqual(self.neovim("p.par", "\n".join(pairs), PAINT), list(pairs.values()))

    def test_neovim_as_a_client(self) -> None:
        text = "\ufeff" + program("(* é𝄞 *) Wrong").replace("\n", "\r\n")
        message, hover, line = self.neovim("a é.par", text, EDIT)
        self.assertIn("'Wrong' is not declared", message)
        self.assertIn("PROCEDURE WriteLn", hover)
        self.assertEqual(line, "PROCEDURE WriteLn;")
