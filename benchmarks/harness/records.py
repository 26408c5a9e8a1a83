"""Reading what `benchmarks/run --json` wrote."""
import argparse
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .toolchains import PEERS


@dataclass(frozen=True)
class Result:
    """One kernel's figures. Speed-ups are over plain clang."""
    name: str
    clang_seconds: float
    weft: float
    peer: float
    peer_name: str
    compile_seconds: float | None
    limit_kind: str | None
    limit_share: float | None


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("records", nargs="+", type=Path, metavar="JSON",
                        help="from benchmarks/run --json; a later file's kernels win")
    return parser


def summarize(name: str, record: dict[str, Any]) -> Result:
    entries, limit = record["cases"][name], record.get("limits", {}).get(name, {})
    plain = float(entries["clang"]["seconds"])

    def speedup(toolchain: str) -> float:
        """A failed or absent build counts as plain clang, as it does in benchmarks/run."""
        return plain / float(entries.get(toolchain, {}).get("seconds") or plain)

    peer = max(("clang", *PEERS), key=speedup)
    return Result(name, plain, speedup("weft"), speedup(peer), peer,
                  entries["weft"]["compile_seconds"], limit.get("kind"), limit.get("share"))


def read_results(parser: argparse.ArgumentParser, paths: list[Path]) -> list[Result]:
    """The kernels that were timed with Weft, sorted by name."""
    try:
        records = [json.loads(path.read_text()) for path in paths]
        results = {name: summarize(name, record) for record in records
                   for name, entries in record["cases"].items() if "weft" in entries}
    except (OSError, ValueError, KeyError, TypeError) as error:
        parser.error(f"cannot read the output of benchmarks/run --json: {error}")
    if not results:
        parser.error("no kernel was timed with Weft")
    return [results[name] for name in sorted(results)]
