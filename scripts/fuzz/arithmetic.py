"""Element types, and random expressions over them that are free of undefined behaviour."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Element:
    name: str
    tag: str  # An `enum type` of driver.h.

    @property
    def real(self) -> bool:
        return self.tag.startswith("F")


DOUBLE, FLOAT = Element("double", "F64"), Element("float", "F32")
BYTE, UNSIGNED = Element("unsigned char", "I8"), Element("unsigned", "I32")
REALS = (DOUBLE, FLOAT)
WRAPPING = (UNSIGNED, BYTE, Element("unsigned long", "I64"), Element("short", "I16"),
            Element("unsigned short", "I16"))
# It can overflow, so it is only for families whose values are known to stay small.
INT = Element("int", "I32")


class Arithmetic:
    """Builds C expressions. Real ones mostly shrink their operands, to keep results finite."""

    def __init__(self, rng: Random, element: Element) -> None:
        self.rng = rng
        self.element = element

    def literal(self, value: float) -> str:
        return f"{value:.4f}{'f' if self.element == FLOAT else ''}"

    def constant(self) -> str:
        if self.element.real:
            return self.literal(self.rng.uniform(0.1, 0.9))
        return str(self.rng.randint(2, 9))

    def initial(self) -> str:
        """A scalar's first value. Its products are exact, because LLVM may fold a product of
        constants out of a fused multiply-add in one build and not in another."""
        return self.literal(self.rng.choice((0.25, 0.5))) if self.element.real else self.constant()

    def multiply(self, a: str, b: str) -> str:
        # Narrow operands would be promoted to int, and could overflow it.
        return f"(1u * {a} * {b})" if self.element in WRAPPING else f"({a} * {b})"

    def divide(self, a: str, b: str) -> str:
        return f"({a} / {b})" if self.element.real else f"({a} / ({b} | 1))"

    def magnitude(self, a: str) -> str:
        return f"__builtin_fabs{'f' * (self.element == FLOAT)}({a})" if self.element.real else a

    def root(self, a: str) -> str:
        if not self.element.real:
            return f"({a} >> 1)"
        return f"__builtin_sqrt{'f' * (self.element == FLOAT)}({self.magnitude(a)})"

    def call(self, a: str) -> str:
        """A function of <math.h>; between them they set errno in each of the ways."""
        if not self.element.real:
            return self.root(a)
        name = self.rng.choice(("sin", "tanh", "atan", "log1p"))
        return f"__builtin_{name}{'f' * (self.element == FLOAT)}({self.root(a)})"

    def extreme(self, a: str, b: str) -> str:
        return f"{self.rng.choice(('MIN', 'MAX'))}({a}, {b})"

    def blend(self, terms: Sequence[str]) -> str:
        """A weighted sum. Real weights add up to at most one."""
        def weight() -> str:
            if self.element.real:
                return self.literal(self.rng.uniform(0.8, 1) / len(terms))
            return self.constant()

        if self.rng.random() < 0.5:
            return self.multiply(weight(), f"({' + '.join(terms)})")
        return f"({' + '.join(self.multiply(weight(), term) for term in terms)})"

    def combine(self, a: str, b: str) -> str:
        """Any binary operator."""
        choices = [self.multiply(a, b)] * 4 + [
            f"({a} + {b})", f"({a} - {b})", self.blend([a, b]), self.extreme(a, b),
            self.multiply(f"({a} - {b})", f"({a} - {b})")]
        if not self.element.real:
            choices += [f"({a} ^ {b})", f"({a} + {b})"]
        return self.rng.choice(choices)

    def accumulate(self, target: str, value: str) -> str:
        """A statement that folds `value` into `target`, not always commutatively."""
        choices = [f"{target} += {value};"] * 6 + [
            f"{target} -= {value};", f"{target} = {self.extreme(target, value)};",
            f"if ({value} < {target}) {target} = {value};"]
        if self.element != INT:
            choices.append(f"{target} = {self.multiply(target, self.constant())} + {value};")
        if not self.element.real:
            choices.append(f"{target} ^= {value};")
        return self.rng.choice(choices)

    def test(self, a: str) -> str:
        """A condition on data that goes both ways."""
        if self.element.real:
            return f"{a} {self.rng.choice('<>')} {self.literal(self.rng.uniform(-0.1, 0.1))}"
        return f"{a} & {self.rng.choice((1, 3, 4))}"
