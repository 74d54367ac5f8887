"""Checks what a page names but does not run: links, excerpts, commands, options and targets."""

import functools
import re
import shlex
from collections.abc import Iterator
from urllib.parse import unquote

from runner.shell import ROOT, Setup

from .markdown import Block, Page, Problem
from .patterns import is_excerpt

OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")
PROJECT_PATH = re.compile(r"(\.ci|bench|docs|editors|samples|scripts|src|stdlib|tests)/[\w./-]*")
SEPARATORS = set("();<>|&")


def broken_links(page: Page) -> Iterator[Problem]:
    for line, link in page.links():
        if ":" in link:
            continue
        name, _, anchor = unquote(link).partition("#")
        target = page.path.parent / name if name else page.path
        if not target.exists():
            yield Problem(line, f"the link {link} leads nowhere")
        elif anchor and target.suffix == ".md" and anchor not in Page(target).anchors():
            yield Problem(line, f"{target.name} has no heading for the link {link}")


def wrong_excerpts(page: Page) -> Iterator[Problem]:
    for block in page.blocks:
        if name := block.mark("from"):
            path = ROOT / name
            lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
            if not is_excerpt(block.lines, lines):
                yield Problem(block.start, f"this is no excerpt of {name}")


def help_of(setup: Setup, command: str) -> str:
    """With the options that all commands take. Empty if there is no such command."""
    own = setup.run([setup.parc, command, "--help"], ROOT)
    return "" if own.status else own.output + setup.run([setup.parc, "--help"], ROOT).output


@functools.cache
def make_targets() -> set[str]:
    files = [ROOT / "Makefile", *ROOT.glob("mk/*.mk")]
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    return set(re.findall(r"^([a-z-]+):", text, re.MULTILINE))


def wrong_names(words: list[str]) -> Iterator[str]:
    for word in words:
        is_exact = PROJECT_PATH.fullmatch(word) and not re.search("[A-Z]{3}", word)
        if is_exact and not (ROOT / word).exists():
            yield f"there is no {word}"
    if words[:1] == ["make"]:
        for word in words[1:]:
            if re.fullmatch("[a-z][a-z-]*", word) and word not in make_targets():
                yield f"make has no target {word}"


def faults_of_mention(setup: Setup, text: str) -> Iterator[str]:
    """In a sentence a command may have placeholders and brackets, so only its names count."""
    yield from wrong_names(text.split())
    if mention := re.match(r"(?:build/)?parc ([a-z]+)((?:(?! -- | \| ).)*)", text):
        known = help_of(setup, mention[1])
        if not known:
            yield f"parc has no command {mention[1]}"
        for option in set(OPTION.findall(mention[2])) - set(OPTION.findall(known)):
            yield f"parc {mention[1]} has no option {option}"


def simple_commands(text: str) -> Iterator[list[str]]:
    lexer = shlex.shlex(text, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    words: list[str] = []
    for word in [*lexer, ";"]:
        if word and set(word) <= SEPARATORS:
            yield words
            words = []
        elif words or not (word == "sudo" or re.match(r"\w+=", word)):
            words.append(word)


def faults_of_command(setup: Setup, text: str) -> Iterator[str]:
    for words in simple_commands(text):
        yield from wrong_names(words)
        if words[:1] in (["parc"], ["build/parc"]):
            # With --help, parc checks its options and does nothing else.
            result = setup.run([setup.parc, "--help", *words[1:]], ROOT)
            if result.status:
                yield result.errors.strip()


def commands_in(block: Block) -> Iterator[tuple[int, str]]:
    begun = ""
    for number, line in enumerate(block.lines, block.start):
        if line.endswith("\\"):
            begun += line[:-1]
        else:
            yield number, begun + line
            begun = ""


def wrong_commands(setup: Setup, page: Page) -> Iterator[Problem]:
    for line, text in page.code_spans():
        yield from (Problem(line, fault) for fault in faults_of_mention(setup, text))
    for block in page.blocks:
        if block.language == "sh":
            for line, text in commands_in(block):
                yield from (Problem(line, fault) for fault in faults_of_command(setup, text))
