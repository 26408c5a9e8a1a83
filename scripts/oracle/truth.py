"""The dependences of a nest, by enumeration, and what is wrong with Weft's report of them."""
from collections import defaultdict
from collections.abc import Iterator
from operator import sub
from typing import Any

from .nests import Loop, Nest, Touch

Json = dict[str, Any]
# The lines of the two accesses, and of the loop that carries the dependence, if one does.
Key = tuple[int, int, int | None]
Vectors = set[tuple[int, ...]]
KINDS = {(True, False): "flow", (False, True): "anti", (True, True): "output"}


def common_depth(first: tuple[Loop, ...], second: tuple[Loop, ...]) -> int:
    return sum(one is other for one, other in zip(first, second))


def enumerate_dependences(touches: list[Touch]) -> dict[Key, Vectors]:
    earlier: dict[object, list[Touch]] = defaultdict(list)
    found: dict[Key, Vectors] = defaultdict(set)
    for sink in touches:
        for source in earlier[sink.cell]:
            if source.access.is_write or sink.access.is_write:
                depth = common_depth(source.loops, sink.loops)
                vector = tuple(map(sub, sink.iteration[:depth], source.iteration))
                carrier = next((loop.line for loop, step in zip(sink.loops, vector) if step), None)
                found[source.access.line, sink.access.line, carrier].add(vector)
        earlier[sink.cell].append(sink)
    return found


def signs(values: tuple[int, ...]) -> set[str]:
    return {"<" if value > 0 else ">" if value < 0 else "=" for value in values}


def agrees(claim: Json, vectors: Vectors, exactly: bool) -> bool:
    for values, distance, direction in zip(zip(*vectors), claim["distance"], claim["direction"]):
        allowed = set("<=>" if direction == "*" else direction)
        constant = values[0] if len(set(values)) == 1 else None
        if not (signs(values) == allowed and distance == constant if exactly
                else signs(values) <= allowed and distance in (None, constant)):
            return False
    return True


def read_claims(reports: list[Json]) -> Iterator[tuple[Key, Json]]:
    for report in reports:
        for claim in report["dependences"]:
            source, sink = (report["accesses"][claim[end]]["line"] for end in ("from", "to"))
            carriers = [claim["carrier"]]
            if claim["carrier"] is None and not claim["loop_independent"]:
                carriers += claim["loops"]
            for carrier in carriers:
                line = None if carrier is None else report["loops"][carrier]["line"]
                yield (source, sink, line), claim


def check_verdict(verdict: Json, touches: list[Touch], truth: dict[Key, Vectors],
                  exactly: bool) -> Iterator[str]:
    line = verdict["line"]
    array_at = {touch.access.line: touch.access.name for touch in touches}
    carried = {array_at[source] for source, _, carrier in truth if carrier == line}
    if verdict["verdict"] != "parallel":
        if exactly and not carried:
            yield f"the loop at line {line} is parallel"
        return
    private = {*verdict["private"], *verdict["lastprivate"]}
    reduced = {reduction["name"] for reduction in verdict["reductions"]}
    if not verdict["apart"] and carried - private - reduced:
        yield f"the loop at line {line} is not parallel"
    written = set()
    for touch in touches:
        for depth, loop in enumerate(touch.loops):
            if loop.line == line and touch.access.name in private and not verdict["apart"]:
                use = touch.iteration[:depth + 1], touch.cell
                if touch.access.is_write:
                    written.add(use)
                elif use not in written:
                    yield f"{touch.access.name} is not private to the loop at line {line}"
                    return


def find_faults(nest: Nest, reports: list[Json], touches: list[Touch], truth: dict[Key, Vectors],
                exactly: bool) -> Iterator[str]:
    """Nothing may be missed; with `exactly`, nothing may be invented or left vague either."""
    claims: dict[Key, list[Json]] = defaultdict(list)
    for key, claim in read_claims(reports):
        claims[key].append(claim)
    writes = {access.line: access.is_write for access in nest.accesses}
    for key, vectors in truth.items():
        kind = KINDS[writes[key[0]], writes[key[1]]]
        if not any(claim["kind"] == kind and agrees(claim, vectors, exactly)
                   for claim in claims[key]):
            yield f"missed or misjudged the {kind} dependence {key}, at {sorted(vectors)}"
    for key, claimed in claims.items():
        for claim in claimed:
            # A precise dependence may need another size, or another fixed entry of the table.
            must_occur = exactly or (claim["precise"] and nest.twist in ("product", "pointer"))
            if key not in truth and must_occur:
                yield f"invented {claim['text']}"
            elif exactly and not claim["precise"]:
                yield f"unsure of {claim['text']}"
    for report in reports:
        for verdict in report["loops"]:
            yield from check_verdict(verdict, touches, truth, exactly)
