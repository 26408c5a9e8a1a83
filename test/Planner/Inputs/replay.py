"""Gives each source's printed plans back to Weft, and fails unless the same IR comes of them."""
import json
import subprocess
import sys


def compile_with(command: list[str], *options: str) -> subprocess.CompletedProcess[str]:
    flags = [word for option in options for word in ("-mllvm", option)]
    return subprocess.run([*command, *flags], check=True, text=True, capture_output=True)


def restricted(step: str, function: str) -> str:
    name, _, parameters = step.rstrip(">").partition("<")
    return f"{name}<{parameters};function={function}>"


def main() -> int:
    separator, faults = sys.argv.index("--"), 0
    for source in sys.argv[1:separator]:
        command = [*sys.argv[separator + 1:], "-S", "-emit-llvm", "-o", "-", source]
        planned = compile_with(command, "-weft-print-plan=json", "-weft-small-versions=false")
        steps = [restricted(step, nest["symbol"])
                 for nest in map(json.loads, planned.stderr.splitlines()) if "plan" in nest
                 for step in nest["plan"].split(",")]
        # With no step allowed, the planner cannot be what finds the plan again.
        replayed = compile_with(command, f"-weft-plan={','.join(steps)}", "-weft-steps=split")
        is_same = replayed.stdout == planned.stdout
        print(source, len(steps), "steps", "replayed" if is_same else "DIFFER", flush=True)
        faults += not is_same
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
