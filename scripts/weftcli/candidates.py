"""The plans near a given one: other tile sizes, register tiles and copies."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from .plans import Plan, Step

# The parameter that gives each step's share of a register tile.
REGISTER_WIDTHS = {"unroll-jam": "factor", "vectorize": "lanes"}
LATE_STEPS = {*REGISTER_WIDTHS, "scalar-replace", "array-copy"}
LARGEST = {"sizes": 1 << 16, "factor": 16, "lanes": 256}


@dataclass(frozen=True)
class Knob:
    """One number in a plan."""
    step: int
    key: str
    position: int
    loop: str

    def get(self, plan: Plan) -> int:
        return int(plan[self.step].values(self.key)[self.position])

    def set(self, plan: Plan, value: int) -> Plan:
        changed = plan[self.step].with_value(self.key, self.position, value)
        return (*plan[:self.step], changed, *plan[self.step + 1:])


def tile_knobs(plan: Plan) -> list[Knob]:
    return [Knob(index, "sizes", position, loop) for index, step in enumerate(plan)
            if step.name == "tile" for position, loop in enumerate(step.values("loops"))]


def register_knobs(plan: Plan) -> list[Knob]:
    return [Knob(index, REGISTER_WIDTHS[step.name], 0, step.values("loop")[0])
            for index, step in enumerate(plan) if step.name in REGISTER_WIDTHS]


def with_tile_size(plan: Plan, knob: Knob, size: float) -> Plan:
    """Rounds the size to whole register tiles, since partial ones are slow."""
    unit = math.lcm(*(other.get(plan) for other in register_knobs(plan) if other.loop == knob.loop))
    return knob.set(plan, max(2, unit * max(1, round(min(size, LARGEST["sizes"]) / unit))))


def scaled_tile(plan: Plan, knob: Knob, scale: float) -> Plan:
    # A size of 1 stands for a loop that is left whole.
    return with_tile_size(plan, knob, scale * (knob.get(plan) if knob.get(plan) > 1 else 256))


def with_register_width(plan: Plan, knob: Knob, width: int) -> Plan:
    """Changes every statement that shares the loop, and refits the loop's tiles."""
    shared = (knob.key, knob.loop, knob.get(plan))
    for other in register_knobs(plan):
        if (other.key, other.loop, other.get(plan)) == shared:
            plan = other.set(plan, width)
    for tile in tile_knobs(plan):
        if tile.loop == knob.loop and tile.get(plan) > 1:
            plan = with_tile_size(plan, tile, tile.get(plan))
    return plan


def other_register_tiles(plan: Plan) -> Iterator[Plan]:
    for knob in register_knobs(plan):
        now = knob.get(plan)
        near = [now + 1, now - 1] if knob.key == "factor" else [now * 3 // 2]
        for width in [now * 2, now // 2, *near]:
            if 1 <= width <= LARGEST[knob.key]:
                yield with_register_width(plan, knob, width)


def with_open_step(plan: Plan, name: str) -> Plan:
    """Adds a step before the register tile, without parameters, for the plugin to fill in."""
    place = next((index for index, step in enumerate(plan) if step.name in LATE_STEPS), len(plan))
    return (*plan[:place], Step(name), *plan[place:])


def other_structures(plan: Plan) -> Iterator[Plan]:
    names = [step.name for step in plan]
    for index, name in enumerate(names):
        if name == "array-copy":
            yield plan[:index] + plan[index + 1:]
    yield (*plan, Step("array-copy"))
    for name in ["tile", "unroll-jam"] if plan else ["interchange", "tile", "unroll-jam"]:
        if name not in names:
            yield with_open_step(plan, name)


def neighbours(plan: Plan) -> Iterator[Plan]:
    """Changes of one choice each, those that tend to matter most first."""
    yield from other_register_tiles(plan)
    yield from other_structures(plan)
    for scale in (2, 0.5, 4, 0.25):
        for knob in tile_knobs(plan):
            yield scaled_tile(plan, knob, scale)


def tile_grid(plan: Plan, first: Knob, second: Knob) -> Iterator[Plan]:
    """Two tile sizes together, from the given plan outward."""
    steps = [(row, column) for row in range(-2, 3) for column in range(-2, 3)]
    for row, column in sorted(steps, key=lambda pair: math.hypot(*pair)):
        yield scaled_tile(scaled_tile(plan, first, 2.0 ** row), second, 2.0 ** column)
