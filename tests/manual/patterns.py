"""Compares what a page shows with the real text, of which it may leave parts out."""

import re

GAP = "..."


def with_free_numbers(line: str) -> str:
    """A measurement's figures change, and with them its units and its columns' widths."""
    line = re.sub(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?", "0", line)
    return " ".join(re.sub(r"0 ?[nuµm]?s\b", "0 s", line).split())


def line_matches(shown: str, real: str) -> bool:
    return re.fullmatch(".*".join(map(re.escape, shown.split(GAP))), real) is not None


def matches(shown: list[str], real: list[str]) -> bool:
    """A gap stands for any text in its line; one that is alone there, for any lines."""
    reached = {0}  # how many real lines those shown so far can account for
    for line in shown:
        if not reached:
            break
        if line.strip() == GAP:
            reached = set(range(min(reached), len(real) + 1))
        else:
            reached = {k + 1 for k in reached if k < len(real) and line_matches(line, real[k])}
    return len(real) in reached


def trimmed(lines: list[str]) -> list[str]:
    return "\n".join(line.rstrip() for line in lines).rstrip().splitlines()


def is_output(shown: list[str], real: list[str], is_timed: bool) -> bool:
    if is_timed:
        shown, real = ([with_free_numbers(line) for line in lines] for lines in (shown, real))
    return matches(trimmed(shown), trimmed(real))


def is_excerpt(shown: list[str], real: list[str]) -> bool:
    return matches([GAP, *map(str.strip, shown), GAP], [line.strip() for line in real])
