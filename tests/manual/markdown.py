"""As much of Markdown as checking a page needs: fenced blocks, code spans, headings and links."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

CODE_SPAN = re.compile(r"(`+)(.+?)\1", re.DOTALL)


@dataclass(frozen=True)
class Problem:
    line: int  # counted from 0, like every line here
    text: str


@dataclass
class Block:
    start: int  # the line after its opening fence
    indent: str
    words: list[str]  # after the fence: the language, then the marks
    lines: list[str] = field(default_factory=list)

    @property
    def language(self) -> str:
        return self.words[0] if self.words else ""

    def mark(self, name: str) -> str | None:
        """The value of NAME=VALUE; "" for a bare NAME."""
        marks = dict(word.partition("=")[::2] for word in self.words[1:])
        return marks.get(name)


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.lines = path.read_text(encoding="utf-8").splitlines()
        self.blocks: list[Block] = []
        prose = []
        fence = ""
        for number, line in enumerate(self.lines):
            opening = None if fence else re.fullmatch(r"( *)(`{3,})([^`]*)", line)
            prose.append("" if fence or opening else line)
            if opening:
                fence = opening[2]
                self.blocks.append(Block(number + 1, opening[1], opening[3].split()))
            elif line.strip() == fence:
                fence = ""
            elif fence:
                self.blocks[-1].lines.append(line.removeprefix(self.blocks[-1].indent))
        self.prose = "\n".join(prose)  # with the blocks' lines left empty

    def line_at(self, offset: int) -> int:
        return self.prose.count("\n", 0, offset)

    def code_spans(self) -> Iterator[tuple[int, str]]:
        for span in CODE_SPAN.finditer(self.prose):
            yield self.line_at(span.start()), " ".join(span[2].split())

    def links(self) -> Iterator[tuple[int, str]]:
        without_code = CODE_SPAN.sub(lambda span: re.sub(".", "x", span[0]), self.prose)
        for link in re.finditer(r"\]\(([^)\s]+)\)", without_code):
            yield self.line_at(link.start()), link[1]

    def anchors(self) -> Iterator[str]:
        """Those of its headings, as GitHub and GitLab spell them."""
        seen = Counter[str]()
        for heading in re.findall(r"^#+ (.*)", self.prose, re.MULTILINE):
            anchor = re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1
