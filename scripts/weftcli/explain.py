"""Say what Weft does to each loop nest and why, and write it up as one HTML page."""

import argparse
from pathlib import Path

from .arguments import output_path
from .build import Builder
from .findings import Findings, collect
from .process import write_atomically
from .space import planes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=output_path, default="weft-explain.html",
                        metavar="FILE", help="default: %(default)s")


def render(findings: Findings, title: str, is_project: bool) -> str:
    import jinja2
    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
                               autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters["zip"] = zip
    return pages.get_template("page.html").render(
        findings=findings, title=title, is_project=is_project, planes=planes)


def main(args: argparse.Namespace, builder: Builder) -> int:
    findings = collect(builder)
    for nest in findings.nests:
        print(f"{nest.position}: in {nest.plan['function']}: {nest.plan['remark']}")
    refusals = findings.refusals()
    left = sum(len(nests) for _, nests in refusals)
    reasons = ", ".join(f"{kind} {len(nests)}" for kind, nests in refusals)
    print(f"nests: {len(findings.nests) - left} transformed, {left} left alone"
          + (f" ({reasons})" if reasons else ""))
    units = builder.project.units
    title = units[0].source.name if len(units) == 1 else f"{len(units)} source files"
    is_project = [path.absolute() for path in args.inputs] != [units[0].source]
    write_atomically(args.output, render(findings, title, is_project))
    print(f"wrote {args.output}")
    return 0
