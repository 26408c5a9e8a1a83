"""The builder that families write a kernel with. It makes the choices of spelling for them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import TypeVar

from .arithmetic import DOUBLE, FLOAT, INT, REALS, UNSIGNED, WRAPPING, Arithmetic, Element
from .arrays import Array, Layout
from .containers import CONTAINERS, Container
from .loops import INDEX_TYPES, Range, spell_loop
from .sizes import N, Size, as_size

Choice = TypeVar("Choice")

ELEMENTS = {DOUBLE: 45, FLOAT: 25, UNSIGNED: 15, **{element: 4 for element in WRAPPING[1:]}}
LAYOUTS = {Layout.FLAT: 28, Layout.LEADING: 22, Layout.VLA: 16, Layout.FIXED: 10,
           Layout.GLOBAL: 8, Layout.ROWS: 9, Layout.STRUCTS: 7}


def weighted(rng: Random, weights: Mapping[Choice, int]) -> Choice:
    return rng.choices(list(weights), list(weights.values()))[0]


@dataclass(frozen=True)
class Loop:
    index: str
    number: int  # In preorder within its nest, as Weft counts.
    trips: Size  # An upper bound.


@dataclass
class Helper:
    """Part of the body, as a function that gets the kernel's parameters and `indices`."""

    indices: list[str]
    lines: list[str] = field(default_factory=list)


class Kernel:
    def __init__(self, rng: Random, is_cpp: bool) -> None:
        self.rng = rng
        self.is_cpp = is_cpp
        self.is_search = False
        self.math = Arithmetic(rng, weighted(rng, ELEMENTS))
        self.index_type = weighted(rng, INDEX_TYPES)
        self.layout = weighted(rng, CONTAINERS if is_cpp else LAYOUTS)
        self.restrict = self.chance(0.3)
        self.may_overlap = not self.restrict
        self.arrays: list[Array] = []
        self.lines: list[str] = []
        self.helpers: list[Helper] = []
        self.chains: list[tuple[Loop, ...]] = []  # Each loop, after those that enclose it.
        self._open: list[Loop] = []
        self._accesses: list[list[str]] = [[]]  # What is known to be in bounds, by open block.
        self._serial = count()
        self._fields = rng.randint(2, 3)
        self._mixed_types = self.chance(0.1)
        self._disturbance = 0.3 if self.chance(0.25) else 0.0

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def use_signed_elements(self) -> None:
        """Computes in `int`, for its no-wrap flags, and rules out what could make values grow."""
        self.math = Arithmetic(self.rng, INT)
        self.may_overlap = self._mixed_types = False
        self._disturbance = 0.0

    def array(self, *extents: Size | int, fill: str = "RANDOM",
              element: Element | None = None) -> Array:
        if element is None:
            element = self.math.element
            if self._mixed_types:
                element = self.rng.choice(REALS if element.real else WRAPPING)
        array = self._declare(element, extents, self.layout, "SMALL" if element == INT else fill)
        array.on_access = lambda access: self._accesses[-1].append(access)
        if self.layout == Layout.STRUCTS:
            array.fields, array.field = self._fields, self.rng.randrange(self._fields)
        return array

    def twin(self, array: Array) -> Array:
        return self.array(*array.extents, element=array.element)

    def indices(self, extent: Size) -> Array:
        """A read-only array of values below its own extent, with or without duplicates."""
        return self._declare(INT, [extent], Layout.FLAT,
                             self.rng.choice(("INDICES", "PERMUTATION")))

    def _declare(self, element: Element, extents: Sequence[Size | int], layout: Layout,
                 fill: str) -> Array:
        kind: type[Array] = Container if layout in CONTAINERS else Array
        array = kind(f"a{len(self.arrays)}", element, [as_size(e).cover(0) for e in extents],
                     layout, fill, lambda access: None)
        if isinstance(array, Container):
            array.size_type = self.index_type.size_type
        self.arrays.append(array)
        return array

    def line(self, text: str) -> None:
        self.lines.append("  " * len(self._accesses) + text)

    def assign(self, target: str, value: str) -> None:
        self.line(f"{target} = {value};")

    def accumulate(self, target: str, value: str) -> None:
        self.line(self.math.accumulate(target, value))

    def scalar(self, value: object, type_name: str = "") -> str:
        name = f"s{next(self._serial)}"
        self.line(f"{type_name or self.math.element.name} {name} = {value};")
        return name

    def position(self, value: object) -> str:
        """A scalar of the index type."""
        return self.scalar(value, self.index_type.name)

    def live_out(self, value: str) -> None:
        self.assign(self.array(1).spell(0), value)

    @contextmanager
    def block(self, before: str, after: str = "}") -> Iterator[None]:
        self.line(before)
        self._accesses.append([])
        yield
        self._accesses.pop()
        self.line(after)

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        """No block at all if the condition is empty."""
        with ExitStack() as stack:
            if condition:
                stack.enter_context(self.block(f"if ({condition}) {{"))
            yield

    @contextmanager
    def repeat(self, before: str, after: str, index: str, trips: Size) -> Iterator[None]:
        """A loop that the caller spells."""
        number = self.chains[-1][-1].number + 1 if self._open else 0
        self._open.append(Loop(index, number, trips))
        self.chains.append(tuple(self._open))
        with self.block(before, after):
            yield
        self._open.pop()

    @contextmanager
    def loop(self, stop: Size | int | str, start: int | str = 0, *, short: int = 0, step: int = 1,
             down: bool = False, within: Size = N) -> Iterator[str]:
        """A loop over a `Range`. `within` bounds a `stop` that is given as text."""
        index = f"i{next(self._serial)}"
        before, after = spell_loop(self.rng, self.index_type, index,
                                   Range(str(start), str(stop), short, step, down))
        with self.repeat(before, after, index, within if isinstance(stop, str) else as_size(stop)):
            yield index
            if self.chance(self._disturbance):
                self._disturb()
        if not self._open and len(self._accesses) == 1 and after != "}":
            self.live_out(index)  # This spelling leaves the index in scope.

    @contextmanager
    def nest(self, *stops: Size | int, margin: int = 0, shuffle: float = 0.25
             ) -> Iterator[list[str]]:
        """A rectangular nest, perhaps permuted. The indices come in the order of `stops`."""
        order = list(range(len(stops)))
        if self.chance(shuffle):
            self.rng.shuffle(order)
        with ExitStack() as stack:
            indices = {d: stack.enter_context(
                self.loop(stops[d], margin, short=margin, down=self.chance(0.05))) for d in order}
            yield [indices[d] for d in range(len(stops))]

    @contextmanager
    def maybe_helper(self) -> Iterator[None]:
        """Sometimes moves the block to an inlined function, so it must use no outer scalar."""
        if not self.chance(0.2):
            yield
            return
        helper = Helper([loop.index for loop in self._open])
        self.line(f"HELPER({len(self.helpers)}{''.join(f', {i}' for i in helper.indices)});")
        self.helpers.append(helper)
        outer, self.lines = self.lines, helper.lines
        self._accesses.append([])
        yield
        self._accesses.pop()
        self.lines = outer

    def _disturb(self) -> None:
        """Adds a dependence or an exit that the family lacks, so that near misses are tested."""
        known = [access for block in self._accesses for access in block]
        if not known:
            return
        target, source = self.rng.choice(known), self.rng.choice(known)
        if self.chance(0.1):
            self.line(f"if ({self.math.test(source)} && {self._open[-1].index} > 9) break;")
        elif self.chance(0.2):
            self.live_out(source)
        else:
            with self.only_if(self.math.test(source) if self.chance(0.25) else ""):
                self.assign(target, self.math.blend([target, source]))
