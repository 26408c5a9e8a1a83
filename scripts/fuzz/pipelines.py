"""Random pipelines of single steps, with parameters that mostly fit the kernel."""

from random import Random

from .kernel import weighted
from .program import Program, function_name

STEPS = {"interchange": 4, "skew": 2, "tile": 4, "unroll-jam": 3, "vectorize": 3, "array-copy": 3,
         "scalar-replace": 2, "fuse": 2, "distribute": 2, "split": 1, "align": 1}
ALL_STEPS = (*STEPS, "parallelize", "interleave")


def _parameters(rng: Random, step: str, program: Program, tiled: bool) -> list[dict[str, object]]:
    """The step's parameters, in groups that are given or left out together."""
    chain = rng.choices(program.chains, [len(chain) ** 3 for chain in program.chains])[0]
    loops = [f"L{number}{'t' if tiled and rng.random() < 0.15 else ''}" for number in chain]
    width = rng.randint(min(2, len(loops)), len(loops))
    first = rng.randint(0, len(loops) - width)
    band = loops[first:first + width]
    loop: dict[str, object] = {"loop": rng.choice(loops)}
    match step:
        case "interchange":
            if width < 2:
                return []
            order = rng.sample(band, width)
            return [{"order": ":".join(band[::-1] if order == band else order)}]
        case "skew":
            return [{"loop": band[-1], "by": band[0]}, {"factor": rng.choice((1, 1, 2, 3))}]
        case "tile":
            band = band[:1] if rng.random() < 0.15 else band
            sizes = (str(rng.choice((2, 3, 4, 5, 8, 16, 32, 64))) for _ in band)
            return [{"loops": ":".join(band), "sizes": ":".join(sizes)}]
        case "unroll-jam":
            return [{"loop": rng.choice(loops[:-1] or loops)},
                    {"factor": rng.choice((2, 3, 4, 8))}]
        case "vectorize":
            return [loop, {"lanes": rng.choice((2, 4, 8, 16))}]
        case "array-copy":
            return [{"array": f"A{rng.randrange(program.array_count)}"}, loop]
        case "fuse":
            return [{"shift": rng.randint(0, 2)}]
        case "split":
            return [{"loop": band[-1], "around": band[0]}]
        case "parallelize" if rng.random() < 0.3:
            return [{"loop": band[0], "wavefront": rng.choice((1, 2, 8))}]
        case "parallelize" if rng.random() < 0.2:
            return [{"loop": ":".join(band[:2])}]
        case "scalar-replace" | "interleave":
            return []
    return [loop]


def random_pipeline(program: Program, threads: bool) -> list[str]:
    """Passes that touch this program alone, so that a batch can run many pipelines at once."""
    rng = Random(f"pipeline {program.seed}")
    steps = [weighted(rng, STEPS) for _ in range(rng.randint(1, 4))]
    if threads:
        steps.append("parallelize")
    if program.is_search and rng.random() < 0.7:
        steps = ["interleave"]  # It combines with no other.
    passes = []
    for position, step in enumerate(steps):
        groups = _parameters(rng, step, program, "tile" in steps[:position])
        given = [f"{name}={value}" for group in groups if rng.random() < 0.7
                 for name, value in group.items()]
        given.append(f"function={function_name(program.seed)}")
        passes.append(f"weft-{step}<{';'.join(given)}>")
    return passes
