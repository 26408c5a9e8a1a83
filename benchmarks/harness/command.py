"""The options and the output that every benchmark command has."""
import argparse
import json
import math
import shlex
from pathlib import Path

from .cases import BUILD
from .toolchains import Toolchain, with_plugin

Cell = str | int | float | None


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--plugin", type=Path, default=BUILD / "Weft.so",
                        help="default: build/Weft.so")
    parser.add_argument("--flags", default="", help="more flags for Weft's build, as --flags='...'")
    parser.add_argument("--march", default="native", help="default: %(default)s")
    parser.add_argument("--rounds", type=positive, default=2,
                        help="measurements to take the best of; default: %(default)s")
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the figures to FILE")
    parser.add_argument("--markdown", action="store_true", help="print Markdown tables")
    return parser


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def weft_toolchain(args: argparse.Namespace) -> Toolchain:
    if not args.plugin.is_file():
        raise SystemExit(f"{args.plugin} does not exist; run scripts/build")
    return with_plugin(args.plugin, shlex.split(args.flags))


def finite(value: Cell) -> Cell:
    """Failed builds and runs take infinite time, which neither tables nor JSON can hold."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def percent(share: float | None) -> Cell:
    return f"{share:.0%}" if share else None


class Table:
    """Prints each row as it arrives, since a row can take minutes."""

    def __init__(self, columns: list[str], markdown: bool) -> None:
        self.columns, self.markdown = columns, markdown
        self.rows: list[dict[str, Cell]] = []
        self._print(columns)
        if markdown:
            self._print(["---"] + ["---:"] * (len(columns) - 1))

    def add(self, *cells: Cell) -> None:
        values = [finite(cell) for cell in cells]
        self.rows.append(dict(zip(self.columns, values, strict=True)))
        self._print(["-" if value is None else f"{value:.2f}" if isinstance(value, float)
                     else str(value) for value in values])

    def _print(self, texts: list[str]) -> None:
        if self.markdown:
            print(f"| {' | '.join(texts)} |", flush=True)
            return
        padded = [text.rjust(max(len(column), 9)) for text, column in zip(texts, self.columns)]
        print(texts[0].ljust(30), *padded[1:], sep="  ", flush=True)


def finish(args: argparse.Namespace, faults: list[str], **figures: object) -> int:
    """Reports the faults, writes the JSON file if one was asked for, and gives the exit status."""
    if args.json:
        options = {name: finite(value) for name, value in vars(args).items()}
        record: dict[str, object] = {"options": options, **figures, "faults": faults}
        args.json.write_text(json.dumps(record, indent=1, default=str) + "\n")
    print(f"{len(faults)} faults", *faults)
    return int(bool(faults))
