"""Whole-number expressions that know the range of their values, so that none fails by accident."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

LONGINT_MAX = 2**63 - 1
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "MIN": min,
    "MAX": max,
}


@dataclass(frozen=True)
class Whole:
    text: str
    low: int
    high: int
    is_factor: bool = True  # it needs no parentheses as an operand

    def __str__(self) -> str:
        return self.text if self.is_factor else f"({self.text})"

    def within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


def number(value: int) -> Whole:
    return Whole(str(value), value, value, value >= 0)


def plus(a: Whole, amount: int) -> Whole:
    if amount == 0:
        return a
    if a.text.lstrip("-").isdigit():
        return number(a.low + amount)
    return binary(a, "+" if amount > 0 else "-", number(abs(amount)))


def binary(a: Whole, op: str, b: Whole) -> Whole:
    """One of + - * MIN MAX. An operand that could make it overflow is cut down first."""
    ends = [OPERATORS[op](x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    if max(max(ends), -min(ends)) > LONGINT_MAX:
        return binary(fitted(a, -(2**31), 2**31), op, fitted(b, -(2**30), 2**30))
    if op in ("MIN", "MAX"):
        return Whole(f"{op}({a.text}, {b.text})", min(ends), max(ends))
    return Whole(f"{a} {op} {b}", min(ends), max(ends), False)


def divided(a: Whole, op: str, divisor: int) -> Whole:
    """One of DIV MOD / REM."""
    size = abs(divisor)
    if op == "MOD":
        low, high = 0, size - 1
    elif op == "REM":
        low, high = 1 - size if a.low < 0 else 0, size - 1
    elif op == "DIV" and divisor > 0:
        low, high = a.low // size, a.high // size
    else:
        high = max(abs(a.low), abs(a.high)) // size + 1
        low = -high
    return Whole(f"{a} {op} {number(divisor)}", low, high, False)


def fitted(a: Whole, low: int, high: int) -> Whole:
    if a.within(low, high):
        return a
    if low < 0 and high >= 1000:  # a value need not reach the whole range; a subscript should
        return divided(a, "MOD", high - 3)
    return plus(divided(a, "MOD", high - low + 1), low)
