"""Lays out pictures of an iteration space: its points, their order, tile borders and dependences.

Real tiles are far larger than a picture, so they are drawn smaller, and labelled with their size.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from .findings import Nest, Record

# Outer counter, inner counter.
Point = tuple[int, int]
Segment = tuple[float, float, float, float]
# The sizes at which one, two or three levels of tiles along a loop are drawn, smallest first.
DRAWN_SIZES: list[list[int]] = [[], [4], [2, 6], [2, 4, 8]]
STEP_OF_DIRECTION = {"<": 1, "<=": 1, "=": 0, ">": -1, ">=": -1}


@dataclass(frozen=True)
class Level:
    """A loop of the plan within one plane. Its value is (outer * i + inner * j) // size."""
    outer: int
    inner: int
    size: int
    is_register_tile: bool

    def at(self, point: Point) -> int:
        return (self.outer * point[0] + self.inner * point[1]) // self.size


@dataclass(frozen=True)
class Arrow:
    kind: str
    text: str
    start: Point
    end: Point
    is_constant: bool


@dataclass(frozen=True)
class Picture:
    title: str
    order: list[Point]
    tile_borders: list[Segment]
    register_borders: list[Segment]


@dataclass(frozen=True)
class Plane:
    outer: str
    inner: str
    arrows: list[Arrow]
    pictures: list[Picture]
    tile_sizes: list[str]


def project(levels: list[Record], outer: int, inner: int) -> Iterator[tuple[Record, Level]]:
    for level in levels:
        row = level["coefficients"]
        if row[outer] or row[inner]:
            sizes = {other["size"] for other in levels if other["coefficients"] == row} - {1}
            drawn = dict(zip(sorted(sizes), DRAWN_SIZES[min(len(sizes), 3)]))
            size = min(level["size"], drawn.get(level["size"], 8))
            yield level, Level(row[outer], row[inner], size, level["register_tile"])


def borders(points: set[Point], levels: list[Level]) -> list[Segment]:
    """The edges between neighbouring points that lie in different tiles."""
    return [(i + di - 0.5, j + dj - 0.5, i + 0.5, j + 0.5)
            for i, j in sorted(points) for di, dj in ((1, 0), (0, 1))
            if (i + di, j + dj) in points
            and any(level.at((i, j)) != level.at((i + di, j + dj)) for level in levels)]


def picture(title: str, points: set[Point], levels: list[Level]) -> Picture:
    tiles = [level for level in levels if level.size > 1]
    return Picture(title, sorted(points, key=lambda p: ([level.at(p) for level in levels], p)),
                   borders(points, [level for level in tiles if not level.is_register_tile]),
                   borders(points, [level for level in tiles if level.is_register_tile]))


def arrows(nest: Nest, outer: int, inner: int, points: set[Point]) -> list[Arrow]:
    """One arrow for each step that a dependence takes within the plane, near its middle."""
    loops = [(loop["name"], loop["line"]) for loop in nest.plan["space"]["loops"]]
    found: dict[Point, Arrow] = {}
    dependences = nest.analysis.get("dependences", [])
    for dependence in sorted(dependences, key=lambda other: bool(other["kind"] != "flow")):
        around = [nest.analysis["loops"][index] for index in dependence["loops"]]
        steps = [STEP_OF_DIRECTION.get(direction) if distance is None else distance
                 for distance, direction in zip(dependence["distance"], dependence["direction"])]
        if [(loop["name"], loop["line"]) for loop in around] != loops or None in steps or any(
                step for depth, step in enumerate(steps) if depth not in (outer, inner)):
            continue
        di, dj = steps[outer] or 0, steps[inner] or 0
        starts = [(i, j) for i, j in sorted(points) if (i + di, j + dj) in points]
        if (di or dj) and starts:
            i, j = min(starts, key=lambda p: abs(p[0] - 5) + abs(p[1] - 5))
            found.setdefault((di, dj), Arrow(dependence["kind"], dependence["text"], (i, j),
                                             (i + di, j + dj), None not in dependence["distance"]))
    return list(found.values())


def planes(nest: Nest) -> Iterator[Plane]:
    space = nest.plan.get("space", {})
    for plane in space.get("planes", []):
        outer, inner = plane["outer"], plane["inner"]
        points = {(i, j) for i, row in enumerate(plane["rows"])
                  for j, cell in enumerate(row) if cell == "#"}
        if not points:
            continue
        levels = list(project(space["levels"], outer, inner))
        pictures = [picture("as written", points, [])]
        if nest.is_transformed:
            pictures.append(picture("with Weft", points, [level for _, level in levels]))
        yield Plane(space["loops"][outer]["name"], space["loops"][inner]["name"],
                    arrows(nest, outer, inner, points), pictures,
                    [f"{real['name']} by {real['size']}" for real, _ in levels if real["size"] > 1])
