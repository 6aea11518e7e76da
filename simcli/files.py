"""Reading the text, TOML and JSON files that users supply, however they were saved."""

from __future__ import annotations

import codecs
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from simcli import names
from simcli.errors import InputError

MAX_BYTES = 5_000_000
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_bytes(path: Path, kind: str) -> bytes:
    """A file's content, unless it is too large."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise _missing(path, kind) from None
    except (OSError, ValueError) as error:
        reason = "it is a folder" if path.is_dir() else getattr(error, "strerror", error)
        raise InputError(f"Cannot read the {kind} {path}: {reason}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"The {kind} {path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    return raw


def read_text(path: Path, kind: str, content: bytes | None = None) -> str:
    """A file's text, with `\\n` line ends. It may be UTF-8, UTF-16 or Windows-1252."""
    text = _decode(read_bytes(path, kind) if content is None else content)
    if text is None or "\0" in text:
        raise InputError(f"The {kind} {path} is not a text file.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_data(path: Path, kind: str) -> dict[str, Any]:
    """The keys and values of a TOML or JSON file."""
    text = read_text(path, kind).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    if not text.strip():
        raise InputError(f"The {kind} {path} is empty.")
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats) if is_json else tomllib.loads(text)
    except RecursionError:
        raise InputError(f"The {kind} {path} is nested too deeply.") from None
    except ValueError as error:
        form = "JSON" if is_json else "TOML"
        raise InputError(f"The {kind} {path} is not valid {form}: {error}{_quote_line(text, error)}") from None
    if not isinstance(data, dict):
        raise InputError(f"The {kind} {path} must hold keys and values, between {{ and }}.")
    return data


def _decode(raw: bytes) -> str | None:
    encodings = [encoding for mark, encoding in _MARKS if raw.startswith(mark)]
    if not encodings and b"\0" in raw[:2]:
        encodings = ["utf-16-be" if raw[0] == 0 else "utf-16-le"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return raw.decode(encoding)
        except UnicodeDecodeError:
            continue
    return None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise ValueError(f"the key '{key}' is given twice")
        data[key] = value
    return data


def _quote_line(text: str, error: Exception) -> str:
    found = re.search(r"line (\d+)", str(error))
    lines = text.split("\n")
    return f"\n    {lines[int(found[1]) - 1].strip()[:120]}" if found and int(found[1]) <= len(lines) else ""


def _missing(path: Path, kind: str) -> InputError:
    neighbours = [str(other) for other in path.parent.glob("*") if other.suffix == path.suffix and other.is_file()]
    nearest = names.nearest(str(path), neighbours, cutoff=0.8)
    return InputError(f"There is no {kind} {path}." + (f" Did you mean '{nearest}'?" if nearest else ""))
