"""A row of the table that `make papers` prints."""

import math
from dataclasses import dataclass


@dataclass
class Row:
    figure: str
    paper: str
    simulated: str
    agrees: bool | None  # None if the paper gives nothing to compare with

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: ""}[self.agrees]
        return f"| {self.figure} | {self.paper} | {self.simulated} | {verdict} |"


HEADING = "| Figure | Paper | Simulated | Agrees |\n|---|---|---|---|"


def listed(values: list[float], digits: int = 7) -> str:
    return ", ".join(f"{value:.{digits}g}" for value in values)


def compared(figure: str, paper: list[float], simulated: list[float], digits: int = 7) -> Row:
    """They agree if they do to so many significant digits."""
    tolerance = 0.5 * 10 ** (1 - digits)
    pairs = zip(paper, simulated, strict=True)
    agrees = all(math.isclose(one, other, rel_tol=tolerance) for one, other in pairs)
    return Row(figure, listed(paper, digits), listed(simulated, digits), agrees)
