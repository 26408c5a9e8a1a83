"""Usage: sweep-quota.py GROWTH INPUT.ll OPT...

Runs the command with an isl quota that grows from 1 until it no longer runs out. Each time, every
function must get a remark, and must be untouched unless a remark says that it was transformed.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path


def functions(module: str) -> dict[str, str]:
    """Without the numbers of attributes and metadata, which new functions shift."""
    return {found[1]: re.sub(r"[#!]\d+", "", found[0])
            for found in re.finditer(r"^define [^@]*@([\w.]+).*?^}", module, re.M | re.S)}


def main() -> None:
    growth, source, *opt = sys.argv[1:]
    original = subprocess.check_output([opt[0], "-S", source], text=True)
    before = functions(original)
    quota, runs, expired = 1, 0, True
    with tempfile.NamedTemporaryFile() as record:
        while expired:
            result = subprocess.check_output(
                [*opt, "-S", source, f"-weft-isl-quota={quota}", "-pass-remarks-filter=weft",
                 f"-pass-remarks-output={record.name}"], text=True)
            remarks = re.findall(r"^Name: +(\w+).*?^Function: +(\w+)",
                                 Path(record.name).read_text(), re.M | re.S)
            changed = {function for kind, function in remarks if kind == "Transformed"}
            after = functions(result)
            assert {function for _, function in remarks} == set(before), f"silent at {quota}"
            assert all(after[name] == before[name] for name in set(before) - changed), quota
            assert changed or result == original, f"a trace is left at {quota}"
            expired = any(kind == "Quota" for kind, _ in remarks)
            quota, runs = int(quota * float(growth)) + 1, runs + 1
    print(f"{runs} quotas; in the end {len(changed)} of {len(before)} functions are transformed")


main()
