"""Independent iterations around a `while` whose trip count depends on data."""

from ..kernel import Kernel
from ..sizes import M, N, as_size

STEPS = 12


def bisection(k: Kernel) -> None:
    k.is_search = True
    table, keys, found = k.array(M, fill="SORTED"), k.array(N), k.array(N)
    with k.loop(N) as q:
        low, high = k.position(0), k.position(M)
        with k.repeat(f"while ({low} < {high}) {{", "}", low, as_size(STEPS)):
            middle = k.position(k.rng.choice((f"({low} + {high}) / 2",
                                              f"{low} + ({high} - {low}) / 2")))
            if k.chance(0.2):
                k.line(f"if ({table(middle)} == {keys(q)}) break;")
            k.line(f"if ({table(middle)} {k.rng.choice(('<', '<='))} {keys(q)}) "
                   f"{low} = {middle} + 1; else {high} = {middle};")
        k.assign(found(q), low)


def descent(k: Kernel) -> None:
    k.is_search = True
    tree, keys, found = k.array(M), k.array(N), k.array(N)
    with k.loop(N) as q:
        node = k.scalar(0, k.index_type.size_type)
        with k.repeat(f"while ({node} < m) {{", "}", node, as_size(STEPS)):
            if k.chance(0.15):
                k.accumulate(tree(node), keys(q))  # The searches are no longer independent.
            k.assign(node, f"2 * {node} + 1 + ({tree(node)} < {keys(q)})")
        k.assign(found(q), node)


def convergence(k: Kernel) -> None:
    k.is_search = True
    sizes = (N, M)[:k.rng.randint(1, 2)]
    start, result = k.array(*sizes), k.array(*sizes)
    with k.nest(*sizes) as at:
        value, steps = k.scalar(start(*at)), k.position(0)
        with k.repeat(f"while ({steps} < {STEPS} && ({k.math.test(value)})) {{", f"{steps}++; }}",
                      steps, as_size(STEPS)):
            k.assign(value, k.math.blend([k.math.multiply(value, value), start(*at)]))
        k.assign(result(*at), f"{value} + {steps}")
