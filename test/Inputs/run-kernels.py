"""Gives each kernel of a file (see kernel.h) its passes, and prints the plans for FileCheck.

Fails if a kernel's results differ from the untransformed build's, or if its new loops never run.
Options that this script does not know go to opt.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

INPUTS = Path(__file__).resolve().parent
KERNEL = re.compile(r'KERNEL\((\w+),\s*"([^)]*)"\)')


def run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def restricted(step: str, function: str) -> str:
    if not step.startswith("weft-"):
        return step
    name, _, parameters = step.rstrip(">").partition("<")
    return f"{name}<{parameters};function={function}>"


def results(module: Path, driver: Path) -> dict[str, list[str]]:
    program = module.with_suffix(".exe")
    run("llc", "-O1", "-filetype=obj", "-relocation-model=pic", module, "-o", f"{program}.o")
    run("clang", f"{program}.o", driver, "-lm", "-o", program)
    return {name: rest for name, *rest in map(str.split, run(program).splitlines())}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("plugin")
    parser.add_argument("scratch")
    parser.add_argument("source", type=Path)
    parser.add_argument("--before", default="mem2reg", help="the passes that run first")
    args, options = parser.parse_known_args()
    driver, raw, plain, changed = (Path(args.scratch + suffix) for suffix in
                                   (".driver.o", ".raw.bc", ".plain.bc", ".weft.ll"))
    steps = [restricted(step, name) for name, passes in KERNEL.findall(args.source.read_text())
             for step in re.sub(r'["\s]', "", passes).split(",") if step]

    run("clang", "-O1", "-c", INPUTS / "kernel-driver.c", "-o", driver)
    run("clang", "-O2", "-Xclang", "-disable-llvm-passes", "-march=x86-64-v3", "-g", f"-I{INPUTS}",
        "-c", "-emit-llvm", args.source, "-o", raw)
    run("opt", f"-passes={args.before}", raw, "-o", plain)
    run("opt", f"-load-pass-plugin={args.plugin}", "-weft-verify", "-weft-print-plan=text",
        "-weft-count=weft_runs", *options, f"-passes={','.join(steps) or 'weft'}", "-S", plain,
        "-o", changed)

    expected, text = results(plain, driver), changed.read_text()
    for name, (digest, runs) in results(changed, driver).items():
        if digest != expected[name][0]:
            sys.exit(f"error: the results of {name} differ")
        if f"@{name}.weft" in text and runs == "0":
            sys.exit(f"error: the new loops of {name} never ran")
    return 0


if __name__ == "__main__":
    sys.exit(main())
