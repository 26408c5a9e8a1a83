"""Usage: stack-growth.py FOLDER SCRATCH PLUGIN CLANG [FLAG...]

Compiles each kernel in FOLDER, and fails if Weft makes some function need over 8 KB more stack.
"""
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

PROMISED_BYTES = 8192
# The return address, the red zone, and the alignment of a frame that holds vectors.
BYTES_PER_CALL = 8 + 128 + 64


def stack_needs(source: Path, scratch: Path, command: list[str]) -> dict[str, int]:
    """For each function, its frame and those of the deepest chain of new functions below it."""
    assembly = scratch / "kernel.s"
    subprocess.run([*command, "-O3", "-w", "-DKERNEL", "-fstack-usage", "-S", source, "-o",
                    assembly], check=True)
    frames = {}
    for line in assembly.with_suffix(".su").read_text().splitlines():
        place, size, kind = line.split("\t")
        name = place.rpartition(":")[2]
        assert kind == "static" or ".weft" not in name, f"{name} has a frame of varying size"
        frames[name] = int(size)
    bodies = dict(re.findall(r"^([\w.]+):\s+# @.*?$(.*?)^\.Lfunc_end", assembly.read_text(),
                             re.MULTILINE | re.DOTALL))

    @cache
    def need(name: str) -> int:
        callees = re.findall(r"^\s+(?:call|j)\w*\s+([\w.]+\.weft[\w.]*)", bodies[name], re.M)
        return frames[name] + max((BYTES_PER_CALL + need(other) for other in callees), default=0)

    return {name: need(name) for name in frames}


def main() -> int:
    folder, scratch, plugin, *clang = sys.argv[1:]
    Path(scratch).mkdir(parents=True, exist_ok=True)
    growths = []
    for source in sorted(Path(folder).glob("*.c*")):
        if source.with_suffix(".f90").exists():
            continue  # It only drives a Fortran kernel.
        needs = stack_needs(source, Path(scratch), [*clang, f"-fpass-plugin={plugin}"])
        # The whole need bounds the growth, which usually spares the second compile.
        if max(needs.values(), default=0) > PROMISED_BYTES:
            before = stack_needs(source, Path(scratch), clang)
            needs = {name: need - before.get(name, 0) for name, need in needs.items()}
        if any(".weft" in name for name in needs):
            growths.append((max(needs.values()), source.name))
    print(f"{len(growths)} kernels were transformed")
    for growth, name in sorted(growths, reverse=True)[:5]:
        print(f"{name}: at most {growth} bytes more")
    return int(max(growths)[0] > PROMISED_BYTES)


if __name__ == "__main__":
    sys.exit(main())
