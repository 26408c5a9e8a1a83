"""The ways to spell a counted loop in C."""

from dataclasses import dataclass
from random import Random

from .sizes import offset


@dataclass(frozen=True)
class IndexType:
    name: str
    size_type: str
    signed: bool
    largest_size: int = 300


INDEX_TYPES = {
    IndexType("int", "int", True): 50,
    IndexType("long", "long", True): 12,
    IndexType("long", "int", True): 4,
    IndexType("size_t", "size_t", False): 14,
    IndexType("size_t", "int", False): 3,
    IndexType("unsigned", "unsigned", False): 10,
    IndexType("short", "int", True): 3,
    IndexType("unsigned short", "int", False): 2,
    IndexType("unsigned char", "int", False, 200): 2,
}


@dataclass(frozen=True)
class Range:
    """From `start` to before `stop - short`.

    Neither `start` nor `stop` is ever negative. `short` is apart from `stop` because their
    difference can be, which an unsigned index must not compute.
    """

    start: str
    stop: str
    short: int
    step: int
    down: bool


def spell_loop(rng: Random, kind: IndexType, name: str, span: Range) -> tuple[str, str]:
    """The text before and after the body."""
    start, stop, short = span.start, span.stop, span.short

    def inside(index: str) -> str:
        inclusive = rng.random() < 0.12
        relation, margin = "<=" if inclusive else "<", short + inclusive
        if kind.signed:
            return f"{index} {relation} {offset(stop, -margin)}"
        return f"{offset(index, margin)} {relation} {stop}"

    def advance(index: str, sign: str = "+") -> str:
        return f"{index}{sign * 2}" if span.step == 1 else f"{index} {sign}= {span.step}"

    declare, last = f"{kind.name} {name}", offset(stop, -short - 1)
    if span.down and kind.signed:
        return f"for ({declare} = {last}; {name} >= {start}; {advance(name, '-')}) {{", "}"
    if span.down and span.step == 1 and not short:
        return f"for ({declare} = {stop}; {name}-- > {start};) {{", "}"
    if span.down:
        count = f"{name}_up"
        return (f"for ({kind.name} {count} = {start}; {inside(count)}; {advance(count)}) {{ "
                f"{declare} = {last} - ({count} - ({start}));"), "}"

    style = rng.random()
    first = f"{declare} = {start};"
    if style < 0.05:
        return f"{first} while ({inside(name)}) {{", f"{advance(name)}; }}"
    if style < 0.08:
        return f"{first} if ({inside(name)}) do {{", f"{advance(name)}; }} while ({inside(name)});"
    if style < 0.15 and span.step == 1:
        guard = "" if start == "0" and not short else f"if ({inside(start)}) "
        return f"{guard}for ({first} {name} != {offset(stop, -short)}; {advance(name)}) {{", "}"
    return f"for ({first} {inside(name)}; {advance(name)}) {{", "}"
