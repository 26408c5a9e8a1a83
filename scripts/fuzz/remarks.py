"""Reads what Weft did to each kernel from LLVM's YAML remarks."""

import re
from collections import defaultdict
from dataclasses import dataclass, field


@dataclass
class Remarks:
    transformed: bool = False
    steps: set[str] = field(default_factory=set)
    refusals: set[str] = field(default_factory=set)


def _field(record: str, key: str) -> str:
    found = re.search(rf"^(?:  - )?{key}: +(.*)$", record, re.MULTILINE)
    return found[1].strip("'\"") if found else ""


def parse_remarks(text: str) -> dict[int, Remarks]:
    """By seed."""
    remarks: dict[int, Remarks] = defaultdict(Remarks)
    for record in re.split(r"^--- ", text, flags=re.MULTILINE):
        seed = re.match(r"k(\d+)", _field(record, "Function"))
        if not seed or not _field(record, "Pass").startswith("weft"):
            continue
        own, name = remarks[int(seed[1])], _field(record, "Name")
        if record.startswith("!Passed") and name == "Transformed":
            own.transformed = True
            own.steps.update(re.findall(r"[\w-]+", re.sub(r"<[^>]*>", "", _field(record, "Plan"))))
        elif record.startswith("!Missed"):
            own.refusals.add(name)
    return remarks
