"""Weft's remarks, from the YAML that -fsave-optimization-record writes."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

# Arguments after a remark's text, which the compiler does not print.
FIRST_HIDDEN_KEY = "Plan"


@dataclass(frozen=True)
class Remark:
    kind: str  # Passed, Missed or Analysis.
    pass_name: str
    name: str
    function: str
    file: Path | None
    line: int
    column: int
    message: str
    values: dict[str, str]


def record_flags(record: Path) -> list[str]:
    return ["-fsave-optimization-record", f"-foptimization-record-file={record}",
            "-foptimization-record-passes=weft"]


def read_remarks(record: Path, folder: Path) -> list[Remark]:
    remarks = []
    text = record.read_text(encoding="utf-8", errors="replace") if record.exists() else ""
    # A document's tag is the remark's kind. The base loader leaves every scalar a string.
    for kind, fields in zip(re.findall(r"^--- !(\w+)", text, re.MULTILINE),
                            yaml.load_all(text, yaml.BaseLoader)):
        where = fields.get("DebugLoc", {})
        pairs = [next(iter(argument.items())) for argument in fields.get("Args", [])]
        shown = next((n for n, pair in enumerate(pairs) if pair[0] == FIRST_HIDDEN_KEY), None)
        remarks.append(Remark(
            kind, fields["Pass"], fields["Name"], fields["Function"],
            folder / where["File"] if where else None, int(where.get("Line", 0)),
            int(where.get("Column", 0)), "".join(value for _, value in pairs[:shown]), dict(pairs)))
    return remarks
