"""Runs the commands of a page's `console` blocks, in order, as a reader of it would."""

import difflib
import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, field

from runner.shell import ROOT, Setup

from .markdown import Block, Page, Problem
from .patterns import is_output, trimmed

PROMPT = "$ "
SHOW_STATUS = "echo $?"


@dataclass
class Exchange:
    block: Block
    line: int
    command: list[str]  # its lines
    shown: list[str] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    status: int = 0

    @property
    def is_right(self) -> bool:
        return is_output(self.shown, self.printed, self.block.mark("timed") is not None)


def exchanges_in(block: Block) -> list[Exchange]:
    found: list[Exchange] = []
    for number, line in enumerate(block.lines, block.start):
        if line.startswith(PROMPT):
            found.append(Exchange(block, number, [line.removeprefix(PROMPT)]))
        elif found and found[-1].command[-1].endswith("\\"):
            found[-1].command.append(line)
        elif found:
            found[-1].shown.append(line)
    return found


class Terminal:
    """Its folder looks like a built checkout, but has only the folders that commands name."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.root = self.folder = setup.new_folder()
        (self.root / "build").symlink_to(setup.build)
        self.status = 0

    def copy_folders_for(self, command: str) -> None:
        for name in re.findall(r"(?<![\w/.-])(\w+)/", command):
            if (ROOT / name).is_dir() and not (self.root / name).exists():
                shutil.copytree(ROOT / name, self.root / name)

    def carry_out(self, exchange: Exchange) -> None:
        command = "\n".join(exchange.command)
        self.copy_folders_for(command)
        # The trap tells of a `cd`, on the descriptor that the command's errors have just left.
        script = f"exec 9>&2 2>&1; trap 'pwd >&9' EXIT; (exit {self.status})\n{command}"
        path = f"{self.setup.build}{os.pathsep}{os.environ['PATH']}"
        result = self.setup.run(["bash", "-c", script], self.folder, {"PATH": path})
        self.folder /= result.errors.rstrip("\n")
        self.status = exchange.status = result.status
        exchange.printed = trimmed(result.output.splitlines())


def run_page(setup: Setup, page: Page) -> list[Exchange]:
    terminal = Terminal(setup)
    done = []
    for block in page.blocks:
        if name := block.mark("file"):
            text = "".join(f"{line}\n" for line in block.lines)
            (terminal.folder / name).write_text(text, encoding="utf-8")
        elif block.language == "console":
            for exchange in exchanges_in(block):
                terminal.carry_out(exchange)
                done.append(exchange)
    return done


def problems_of(exchanges: list[Exchange]) -> Iterator[Problem]:
    for k, exchange in enumerate(exchanges):
        command = exchange.command[0]
        if not exchange.is_right:
            changes = difflib.unified_diff(
                trimmed(exchange.shown), exchange.printed, "shown", "printed", lineterm=""
            )
            yield Problem(exchange.line, "\n".join([f"{command} prints something else", *changes]))
        following = [later.command[0] for later in exchanges[k + 1 : k + 2]]
        if exchange.status and following != [SHOW_STATUS]:
            text = f"{command} ends with status {exchange.status}, and no `{SHOW_STATUS}` follows"
            yield Problem(exchange.line, text)


def rewrite_outputs(page: Page, exchanges: list[Exchange]) -> None:
    """Outputs that are right stay as they are, with their gaps."""
    lines = list(page.lines)
    for exchange in reversed(exchanges):
        if not exchange.is_right:
            start = exchange.line + len(exchange.command)
            printed = [(exchange.block.indent + line).rstrip() for line in exchange.printed]
            lines[start : start + len(exchange.shown)] = printed
            exchange.shown = exchange.printed
    if lines != page.lines:
        page.path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
