"""What the plugin reports about each nest of a project, joined by source position."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .build import Builder
from .process import progress, run
from .project import Unit

# One of the plugin's JSON objects; docs/reference.md and docs/analysis.md give the fields.
Record = dict[str, Any]
PRINTERS = "print<weft-deps;json>,print<weft-recurrences;json>,print<weft-subscripts;json>"
MOST_SOURCE_LINES, UNANALYSED_SOURCE_LINES = 60, 8


@dataclass
class Nest:
    file: Path
    plan: Record
    analysis: Record
    recurrences: list[Record]

    @property
    def is_transformed(self) -> bool:
        return "plan" in self.plan

    @property
    def position(self) -> str:
        folder = Path.cwd()
        file = self.file.relative_to(folder) if self.file.is_relative_to(folder) else self.file
        return f"{file}:{self.plan['line']}:{self.plan['column']}"

    def source(self) -> list[tuple[int, str]]:
        """Numbered lines, up to the last one that the analysis mentions."""
        first = self.plan["line"]
        if not first or not self.file.is_file():
            return []
        mentioned = [item["line"] for key in ("loops", "accesses")
                     for item in self.analysis.get(key, [])
                     if first <= (item["line"] or 0) < first + MOST_SOURCE_LINES]
        last = max(mentioned, default=first + UNANALYSED_SOURCE_LINES - 1)
        lines = self.file.read_text(encoding="utf-8-sig", errors="replace").split("\n")
        return list(enumerate(lines[first - 1:last], first))


@dataclass
class Findings:
    nests: list[Nest] = field(default_factory=list)
    survey: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def refusals(self) -> list[tuple[str, list[Nest]]]:
        """By reason, the commonest first."""
        groups = defaultdict(list)
        for nest in self.nests:
            if not nest.is_transformed:
                groups[nest.plan["kind"]].append(nest)
        return sorted(groups.items(), key=lambda group: -len(group[1]))


def records_in(text: str) -> list[Record]:
    """The compiler's warnings share the stream."""
    return [json.loads(line) for line in text.split("\n") if line.startswith('{"')]


def position_of(record: Record) -> tuple[int, int]:
    return record["line"], record["column"]


def analyse(builder: Builder, unit: Unit) -> list[Record]:
    # ThinLTO's first stage stops where Weft would start, so the printers see the same loops.
    bitcode = builder.compile(unit, None, ["-g", "-flto=thin"]).path
    toolchain = builder.toolchain
    return records_in(run([toolchain.opt(), f"-load-pass-plugin={toolchain.plugin}",
                           *unit.weft_options, f"-passes={PRINTERS}", "-disable-output", bitcode],
                          unit.folder).stderr)


def join(unit: Unit, plan: Record, reports: list[Record]) -> Nest:
    own = [report for report in reports if report.get("function") == plan["symbol"]]
    around = [nest for report in own for nest in report.get("nests", [])
              if position_of(plan) in map(position_of, nest["loops"])]
    analysis = around[-1] if around else {}
    loops = set(map(position_of, analysis.get("loops", [])))
    return Nest((unit.folder / plan["file"]).resolve(), plan, analysis,
                [loop for report in own for loop in report.get("loops", [])
                 if position_of(loop) in loops])


def collect(builder: Builder) -> Findings:
    findings = Findings()
    # A header's nest is compiled in many units, and is shown once.
    nests: dict[tuple[Path, int, int, str, str], Nest] = {}
    for unit in progress(builder.project.units, "analysing"):
        plans = records_in(builder.compile(unit, ["-weft-print-plan=json"], ["-g"]).warnings)
        reports = analyse(builder, unit)
        for plan in plans:
            nest = join(unit, plan, reports)
            nests.setdefault((nest.file, *position_of(plan), plan["symbol"], plan["remark"]), nest)
        for survey in (report for report in reports if report.pop("module", None) is not None):
            for section, counts in survey.items():
                findings.survey[section].update(counts)
    findings.nests = [nests[key] for key in sorted(nests)]
    return findings
