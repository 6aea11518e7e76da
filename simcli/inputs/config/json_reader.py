"""Reads JSON, with `// comments` and trailing commas. `json` checks the syntax, but cannot give the line of a key."""

from __future__ import annotations

import json
import re
from typing import Any

from simcli.inputs import values
from simcli.inputs.config.located import LineError, LocatedDict, check_nesting, number

_TOKEN = re.compile(r'"(?:[^"\\\n]++|\\.)*+"?|[\[\]{}\n]|[^\s"\[\]{},:]+')
_TEXT = r'("(?:[^"\\\n]++|\\.)*+"?)'
_COMMENT = re.compile(_TEXT + r"|//.*")
_LAST_COMMA = re.compile(_TEXT + r"|,(?=\s*+[\]}])")


def read(text: str) -> Any:
    text = _LAST_COMMA.sub(lambda found: found[1] or " ", _COMMENT.sub(r"\1", text))
    _check(text)
    top: list[Any] = []
    unclosed: list[Any] = [top]
    line, key, key_line = 1, None, 0
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in ("]", "}"):
            unclosed.pop()
        elif key is None and isinstance(unclosed[-1], LocatedDict):
            key, key_line = _value(token, line), line
        else:
            value = _value(token, line)
            if key is None:
                unclosed[-1].append(value)
            else:
                unclosed[-1].add(key, value, key_line)
            key = None
            if token in ("[", "{"):
                check_nesting(len(unclosed), line)
                unclosed.append(value)
    return top[0]


def _check(text: str) -> None:
    try:
        json.loads(text, parse_int=str, parse_float=str)
    except json.JSONDecodeError as error:
        before, rest = text[: error.pos].rstrip(), text[error.pos :]
        is_number = re.match(r"/\d", rest) or (re.fullmatch(r"\d,", before[-2:]) and rest[:1].isdigit())
        is_word = error.msg == "Expecting value" and rest[:1].isalpha()
        hint = ' Put a word, or a number such as "2,5" or "5/2", in double quotes.' if is_number or is_word else ""
        raise LineError(error.lineno, f"Not valid JSON: {error.msg}, column {error.colno}.{hint}") from None
    except RecursionError:
        pass  # the text is valid up to a depth at which `read` will already have refused it


def _value(token: str, line: int) -> Any:
    if token in ("[", "{"):
        return [] if token == "[" else LocatedDict()
    if token.startswith('"'):
        text = json.loads(token) if "\\" in token else token[1:-1]
        if "\\u" in token and re.search("[\ud800-\udfff]", text):
            raise LineError(line, f"{values.shown(text)} holds an incomplete \\u escape (half of a surrogate pair).")
        return text
    if token.lstrip("-") in ("NaN", "Infinity"):
        raise LineError(line, f"{token} is not a number.")
    return json.loads(token) if token.isalpha() else number(token, line)
