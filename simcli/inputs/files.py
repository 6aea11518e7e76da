"""Reading the text, TOML and JSON files that users supply, however they were saved."""

from __future__ import annotations

import contextlib
import contextvars
import os
import re
import unicodedata
from pathlib import Path

from simcli.errors import InputError
from simcli.inputs import names
from simcli.inputs.config import json_reader, toml_reader
from simcli.inputs.config.located import LineError, LocatedDict

MAX_BYTES = 5_000_000
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_OTHER_CODE_PAGES = (
    *(f"cp{page}" for page in (850, 874, 932, 949, 1250, 1251, 1253, 1254, 1255, 1256, 1257)),
    *("gb18030", "mac_roman"),
)
INPUTS: contextvars.ContextVar[list[Path]] = contextvars.ContextVar("inputs")  # the files that this command has read


def located(path: str | os.PathLike[str]) -> Path:
    """The path that a user typed, with `~` expanded. An accent matches as one character or, as on macOS, as two."""
    typed = os.path.expanduser(path)
    spellings = (typed, unicodedata.normalize("NFC", typed), unicodedata.normalize("NFD", typed))
    return Path(next(filter(os.path.exists, spellings), typed))


def own_file_hint(name: str, form: str) -> str:
    """The advice for a user who gave an unknown name, and may have meant a file of their own."""
    exists = os.path.isfile(f"{name}.py")
    return f"For your own file, add its ending: {name}.py" if exists else f"Your own is named as {form}."


def read_bytes(path: Path, kind: str) -> bytes:
    """A file's content, unless it is too large. `kind` names the file in errors, as in `rules file`."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise _missing(path, kind) from None
    except (OSError, ValueError) as error:
        reason = "it is a folder" if os.path.isdir(path) else getattr(error, "strerror", error)
        raise InputError(f"Cannot read the {kind} {path}: {reason}.") from None
    INPUTS.get([]).append(path)
    if len(raw) > MAX_BYTES:
        raise InputError(f"The {kind} {path} is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    return raw


def is_input(path: Path) -> bool:
    """Whether this command has read that file, under any name."""
    return path.exists() and any(each.exists() and each.samefile(path) for each in INPUTS.get([]))


def read_text(path: Path, kind: str, content: bytes | None = None) -> str:
    """A file's text, with `\\n` line ends. It may be UTF-8, UTF-16 or Windows-1252."""
    raw = read_bytes(path, kind) if content is None else content
    text = raw.decode(encoding) if (encoding := encoding_of(raw)) else None
    if text is None or "\0" in text:
        raise InputError(f"The {kind} {path} is not a text file in UTF-8, UTF-16 or Windows-1252: save it as UTF-8.")
    if text.startswith("{\\rtf"):
        raise InputError(f"The {kind} {path} is rich text (RTF). Save it as plain text.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_data(path: Path, kind: str, others: str = "") -> LocatedDict:
    """The keys and values of a TOML or JSON file. `others` are the suffixes that the caller reads in another way."""
    text = read_text(path, kind).replace("\N{NO-BREAK SPACE}", " ")  # as pasted from a web page
    if fenced := re.fullmatch(r"(\s*+)```\w*+(\n.*\n)```\s*+", text, re.DOTALL):  # a pasted Markdown code block
        text = fenced[1] + fenced[2]
    if not text.strip():
        raise InputError(f"The {kind} {path} is empty.")
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "//"))
    try:
        data = json_reader.read(text) if is_json else toml_reader.read(text)
    except LineError as error:
        typed = text.split("\n")[error.line - 1].strip()[:120]
        is_guess = others and not is_json and path.suffix.lower() != ".toml"
        hint = f"\nIf it is not meant to be TOML, its name must end in {others}." if is_guess else ""
        raise InputError(f"{named(path, error)}\n    {typed}".rstrip() + hint) from None
    if not isinstance(data, LocatedDict):
        raise InputError(f"The {kind} {path} must hold keys and values, between {{ and }}.")
    return data


def named(path: object, error: InputError) -> InputError:
    """The same error, with the name of the file in front of its message."""
    return InputError(f"{path}{',' if isinstance(error, LineError) and error.line else ':'} {error}")


def encoding_of(raw: bytes) -> str | None:
    """None if the bytes are clearly in an encoding that we do not read.

    chardet often rates another code page a little higher for a short Windows-1252 file, so that needs twice the rating.
    """
    import chardet

    guesses = chardet.detect_all(
        raw,
        ignore_threshold=True,
        max_bytes=MAX_BYTES,
        compat_names=False,
        include_encodings=_ENCODINGS + _OTHER_CODE_PAGES,
    )
    for guess in guesses:
        encoding = guess["encoding"] or "utf-8"  # none is named for a text with control characters
        if encoding in _ENCODINGS and 2 * guess["confidence"] + 0.01 >= guesses[0]["confidence"]:
            with contextlib.suppress(UnicodeDecodeError):
                raw.decode(encoding)
                return encoding
    return None


def _missing(path: Path, kind: str) -> InputError:
    siblings = [str(other) for other in path.parent.glob("*") if other.suffix == path.suffix and other.is_file()]
    nearest = names.nearest(str(path), siblings, cutoff=0.8)
    return InputError(f"There is no {kind} {path}." + (f" Did you mean '{nearest}'?" if nearest else ""))
