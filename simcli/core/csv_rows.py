# compiled by mypyc
"""Rows of numbers as CSV text. It is compiled because a short game costs less to play than `csv` takes to write it."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from mypy_extensions import i64, u8

from simcli.core.buffers import Numbers

ZERO: Final = 48
COMMA: Final = 44
NEWLINE: Final = 10


def csv_rows(numbers: Numbers, labels: list[list[bytes]]) -> bytes:
    """`labels` has an entry per column: empty for a number, or else the ready-quoted text for each code.

    NaN is an empty cell in any column.
    """
    out = BytesWriter()
    width: i64 = len(labels)
    column: i64 = 0
    for index in range(numbers.count):
        value = numbers.items[index]
        texts = labels[column]
        if len(texts) > 0 and value == value:
            out.write(texts[i64(value)])
        elif 0.0 <= value < 1e15 and float(i64(value)) == value:
            _write_whole(out, i64(value))
        elif value == value:
            out.write(repr(value).removesuffix(".0").encode())
        column += 1
        if column == width:
            column = 0
            out.append(NEWLINE)
        else:
            out.append(COMMA)
    return out.getvalue()


def _write_whole(out: BytesWriter, value: i64) -> None:
    if value >= 10:
        _write_whole(out, value // 10)
    out.append(u8(ZERO + value % 10))
