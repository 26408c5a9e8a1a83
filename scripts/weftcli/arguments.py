"""Types for argparse that say what is wrong with a value."""

import argparse
import re
from pathlib import Path


def pattern(text: str) -> "re.Pattern[str]":
    try:
        return re.compile(text, re.MULTILINE)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"bad pattern '{text}': {error}") from None


def positive(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", text.strip()):
        raise argparse.ArgumentTypeError(f"needs a whole number above zero, not '{text}'")
    return int(text)


def positives(text: str) -> list[int]:
    return [positive(item) for item in text.split(",")]


def output_path(text: str) -> Path:
    """Checked at once, so that long work does not end with nowhere to put its result."""
    path = Path(text)
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a file in an existing folder")
    return path


def image_path(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf"):
        raise argparse.ArgumentTypeError(f"'{text}' must end in .png, .svg or .pdf")
    return output_path(text)
