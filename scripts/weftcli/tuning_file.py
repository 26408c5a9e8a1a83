"""Reads and writes tuning files. The plugin is the judge of whether one is well formed."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from .process import Failure

VERSION = 1
HEADER = "# Plans found by `weft tune`. Apply them with -mllvm -weft-tuning=FILE.\n"


@dataclass(frozen=True)
class NestKey:
    function: str
    fingerprint: str


@dataclass(frozen=True)
class Entry:
    file: str
    plan: str


Entries = dict[NestKey, Entry]


class Dumper(yaml.SafeDumper):
    """Writes a text of several lines as a block, so that a plan has a line for each step."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return yaml.ScalarNode(tag, value, style="|" if "\n" in value else style)


def read(path: Path) -> Entries:
    def lowered(mapping: dict[str, Any]) -> dict[str, Any]:
        return {key.lower(): value for key, value in mapping.items()}

    try:
        document = yaml.load(path.read_bytes(), yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        raise Failure(f"{path}: {error}") from None
    nests = lowered(document).get("nests")
    return {NestKey(fields["function"], fields["nest"].lower()):
            Entry(fields.get("file", ""), fields["plan"])
            for fields in map(lowered, nests if isinstance(nests, list) else [])}


def to_text(entries: Entries) -> str:
    nests = [{"function": key.function, **({"file": entry.file} if entry.file else {}),
              "nest": key.fingerprint, "plan": entry.plan} for key, entry in entries.items()]
    return HEADER + str(yaml.dump({"version": VERSION, "nests": nests}, Dumper=Dumper,
                                  sort_keys=False, width=1000))
