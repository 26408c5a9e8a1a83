"""Small random nests, as C text and as the list of cells that they touch."""
import random
from collections.abc import Iterator
from dataclasses import dataclass, field

# Extents of the global arrays. Subscripts are centred, so that they stay inside.
EXTENTS = {"a": (400,), "b": (200, 200), "c": (200, 200, 200)}
TABLE = [(7 * index * index + index) % 5 for index in range(400)]
PREAMBLE = "extern int a[400], b[200][200], c[200][200][200], table[400];"
ARRAY_SETS = ["a", "b", "b", "ab", "c"]
COUNTERS = "ijk"
# What a nest that is not affine may have. Any array may then be reached through `p`.
TWISTS = ["size", "table", "product", "branch", "pointer"]


@dataclass(frozen=True)
class Sum:
    constant: int
    factors: tuple[int, ...] = ()  # Of the counters.
    size: int = 0  # The factor of n.

    def at(self, point: tuple[int, ...], size: int) -> int:
        return self.constant + self.size * size + sum(map(int.__mul__, self.factors, point))

    def __str__(self) -> str:
        terms = [*zip(self.factors, COUNTERS), (self.size, "n")]
        return " + ".join([*(f"{by} * {name}" for by, name in terms if by), str(self.constant)])


@dataclass(eq=False)
class Access:
    array: str
    subscripts: list[Sum]
    is_write: bool
    twist: str | None
    line: int = 0

    @property
    def name(self) -> str:
        return "p" if self.twist == "pointer" else self.array

    def cell(self, point: tuple[int, ...], size: int) -> tuple[object, ...]:
        *rows, last = (subscript.at(point, size) for subscript in self.subscripts)
        if self.twist == "table":
            last = TABLE[last] + self.subscripts[-1].constant
        elif self.twist == "product":
            last += point[0] * point[-1]
        # The oracle calls each function with p = a + 1.
        return self.array, *rows, last + (self.twist == "pointer")

    def __str__(self) -> str:
        *rows, last = map(str, self.subscripts)
        if self.twist == "table":
            last = f"table[{last}] + {self.subscripts[-1].constant}"
        elif self.twist == "product":
            last += f" + i * {COUNTERS[len(self.subscripts[-1].factors) - 1]}"
        return self.name + "".join(f"[{text}]" for text in [*rows, last])


@dataclass
class Statement:
    accesses: list[Access]  # The reads, then the write.
    condition: Sum | None  # It runs where this is not negative, or picks an odd entry of the table.
    reads_table: bool


@dataclass(eq=False)
class Loop:
    first: Sum
    last: Sum
    step: int
    body: list["Loop | Statement"] = field(default_factory=list)
    line: int = 0


@dataclass(frozen=True)
class Touch:
    access: Access
    loops: tuple[Loop, ...]
    # As distances count: by the variable of a loop that steps by one, else by the iteration.
    iteration: tuple[int, ...]
    cell: tuple[object, ...]


class Nest:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, random.Random(seed)
        self.twist = self.random.choice(TWISTS) if self.random.random() < 0.25 else None
        self.depth = self.random.choice([1, 1, 2, 2, 2, 3])
        self.arrays = "a" if self.twist == "pointer" else self.random.choice(ARRAY_SETS)
        self.accesses: list[Access] = []
        self.root = self._loop(0)

    def _sum(self, depth: int, centre: int) -> Sum:
        factors = [0] * depth
        for _ in range(self.random.choice([0, 1, 1, 1, 1, 2, 2, 3])):
            factors[self.random.randrange(depth)] = self.random.choice([1, 1, 1, 1, -1, 2, -2, 3])
        size = int(self.twist == "size" and self.random.random() < 0.2)
        offset = self.random.choice([0, 0, 0, 1, -1, 2, -2, 3, -5, 8])
        return Sum(centre + offset, tuple(factors), size)

    def _access(self, depth: int, is_write: bool) -> Access:
        array = self.random.choice(self.arrays)
        subscripts = [self._sum(depth, extent // 2) for extent in EXTENTS[array]]
        # Real references are often one another's neighbours.
        earlier = [other for other in self.accesses
                   if other.array == array and len(other.subscripts[0].factors) == depth]
        if earlier and self.random.random() < 0.4:
            subscripts = [Sum(old.constant + self.random.choice([0, 0, 1, -1, 2]), old.factors)
                          for old in self.random.choice(earlier).subscripts]
        twist = self.twist if self.random.random() < 0.4 else None
        self.accesses.append(Access(array, subscripts, is_write, twist))
        return self.accesses[-1]

    def _statement(self, depth: int) -> Statement:
        reads = [self._access(depth, False) for _ in range(self.random.choice([0, 1, 1, 1, 2]))]
        on_data = self.twist == "branch" and self.random.random() < 0.7
        condition = None
        if on_data or self.random.random() < 0.15:
            condition = self._sum(depth, 200 if on_data else -1)
        return Statement([*reads, self._access(depth, True)], condition, on_data)

    def _loop(self, depth: int) -> Loop:
        step = self.random.choice([1, 1, 1, 1, -1, 2, -2])
        start = self.random.randint(-1, 2)
        end = start + abs(step) * self.random.randint(0, 3 if self.depth == 3 else 5)
        low, high = Sum(start), Sum(end)
        if depth and self.random.random() < 0.3:
            outer = (0,) * self.random.randrange(depth) + (1,)
            low, high = self.random.choice([(Sum(start, outer), high), (low, Sum(start, outer))])
        elif self.twist == "size":
            high = Sum(start, size=1)
        loop = Loop(low, high, step) if step > 0 else Loop(high, low, step)
        if depth + 1 < self.depth:
            loop.body.append(self._loop(depth + 1))
        while not loop.body or (len(self.accesses) < 5 and self.random.random() < 0.25):
            is_loop = depth + 1 < self.depth and self.random.random() < 0.4
            loop.body.insert(self.random.randint(0, len(loop.body)),
                             self._loop(depth + 1) if is_loop else self._statement(depth + 1))
        return loop

    def write(self, lines: list[str]) -> None:
        """Appends the function. Each loop and access has a line to itself, and records which."""
        def add(item: Loop | Statement, depth: int) -> None:
            if isinstance(item, Loop):
                name, test = COUNTERS[depth], "<=" if item.step > 0 else ">="
                lines.append(f"for (long {name} = {item.first}; {name} {test} {item.last}; "
                             f"{name} += {item.step}) {{")
                item.line = len(lines)
                for inner in item.body:
                    add(inner, depth + 1)
                lines.append("}")
                return
            if item.condition:
                lines.append(f"if (table[{item.condition}] & 1)" if item.reads_table
                             else f"if ({item.condition} >= 0)")
            for access in item.accesses[-1], *item.accesses[:-1]:
                lines.append(f"{access} {'=' if access.is_write else '+'}")
                access.line = len(lines)
            lines.append("1;")

        lines.append(f"void nest{self.seed}(long n, int *p) {{")
        add(self.root, 0)
        lines.append("}")

    def run(self, size: int) -> Iterator[Touch]:
        def visit(item: Loop | Statement, loops: tuple[Loop, ...], point: tuple[int, ...],
                  iteration: tuple[int, ...]) -> Iterator[Touch]:
            if isinstance(item, Loop):
                end = item.last.at(point, size) + (1 if item.step > 0 else -1)
                for count, value in enumerate(range(item.first.at(point, size), end, item.step)):
                    place = value * item.step if abs(item.step) == 1 else count
                    for inner in item.body:
                        yield from visit(inner, (*loops, item), (*point, value),
                                         (*iteration, place))
                return
            test = item.condition.at(point, size) if item.condition else 0
            if TABLE[test] & 1 if item.reads_table else test >= 0:
                for access in item.accesses:
                    yield Touch(access, loops, iteration, access.cell(point, size))

        return visit(self.root, (), (), ())
