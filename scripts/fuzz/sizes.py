"""Linear forms over a kernel's run-time sizes, for loop bounds and array extents."""

from collections.abc import Sequence
from dataclasses import dataclass

NAMES = ("n", "m", "p", "t")


@dataclass(frozen=True)
class Size:
    """A coefficient for each of NAMES, then a constant. Only the constant may be negative."""

    terms: tuple[int, ...]

    def __add__(self, other: "Size | int") -> "Size":
        return Size(tuple(a + b for a, b in zip(self.terms, as_size(other).terms)))

    def __mul__(self, factor: int) -> "Size":
        return Size(tuple(term * factor for term in self.terms))

    def cover(self, other: "Size | int") -> "Size":
        """A form that is at least as large as both, at all sizes."""
        return Size(tuple(map(max, self.terms, as_size(other).terms)))

    def at(self, values: Sequence[int]) -> int:
        return sum(term * value for term, value in zip(self.terms, (*values, 1)))

    def __str__(self) -> str:
        parts = [name if term == 1 else f"{term} * {name}"
                 for term, name in zip(self.terms, NAMES) if term]
        if not parts:
            return str(self.terms[-1])
        text = offset(" + ".join(parts), self.terms[-1])
        return text if text in NAMES else f"({text})"


def as_size(value: Size | int) -> Size:
    return Size((0,) * len(NAMES) + (value,)) if isinstance(value, int) else value


def offset(expression: object, amount: int) -> str:
    """C for `expression + amount`."""
    return f"{expression} {'-' if amount < 0 else '+'} {abs(amount)}" if amount else f"{expression}"


N, M, P, T = (Size(tuple(int(name == other) for other in NAMES) + (0,)) for name in NAMES)
