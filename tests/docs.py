#!/usr/bin/env python3
"""Checks the commands, outputs and links of the manual's pages. See docs/writing.md."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from manual.markdown import Page, Problem
from manual.references import broken_links, wrong_commands, wrong_excerpts
from manual.terminal import PROMPT, problems_of, rewrite_outputs, run_page
from runner.shell import ROOT, Setup


def all_pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def unchecked_blocks(page: Page) -> Iterator[Problem]:
    for block in page.blocks:
        if not block.language:
            yield Problem(block.start, "say what the block holds: console, sh, text or a language")
        has_prompt = "".join(block.lines[:1]).startswith(PROMPT)
        if has_prompt != (block.language == "console"):
            yield Problem(block.start, f"a console block starts with `{PROMPT}`, and no other does")


def check_page(setup: Setup, path: Path, rewrites: bool = False) -> list[str]:
    """A message for each problem."""
    page = Page(path)
    exchanges = run_page(setup, page)
    if rewrites:
        rewrite_outputs(page, exchanges)
    problems = [
        *unchecked_blocks(page),
        *problems_of(exchanges),
        *wrong_excerpts(page),
        *wrong_commands(setup, page),
        *broken_links(page),
    ]
    return [f"{os.path.relpath(path)}:{problem.line + 1}: {problem.text}" for problem in problems]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, default=all_pages())
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="where parc was built")
    parser.add_argument("--update", action="store_true", help="rewrite outputs that are wrong")
    arguments = parser.parse_args()
    for path in [arguments.build / "parc", *arguments.pages]:
        if not path.is_file():
            parser.error(f"{path} is no file")
    is_sound = True
    with tempfile.TemporaryDirectory(prefix="parc-docs-") as scratch:
        setup = Setup(arguments.build.resolve(), Path(scratch))
        for path in arguments.pages:
            for message in check_page(setup, path, arguments.update):
                print(message, flush=True)
                is_sound = False
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
