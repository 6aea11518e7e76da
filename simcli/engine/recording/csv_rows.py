# compiled by mypyc
"""Rows of numbers as CSV text. It is compiled because a short game costs less to play than `csv` takes to write it."""

from __future__ import annotations

from typing import Final

from librt.strings import BytesWriter
from librt.vecs import vec
from mypy_extensions import i64, u8

from simcli.engine.buffers import FloatBuffer

ZERO: Final = 48
COMMA: Final = 44
MINUS: Final = 45
NEWLINE: Final = 10


def csv_rows(numbers: FloatBuffer, labels: list[list[bytes]]) -> bytes:
    """`labels[column]` is empty for a column of numbers. Otherwise a value v is written as `labels[column][v]`.

    Labels must be quoted already. NaN is an empty cell in any column.
    """
    out = BytesWriter()
    width: i64 = len(labels)
    is_text = vec[bool]([len(texts) > 0 for texts in labels])
    items = numbers.items
    column: i64 = 0
    for index in range(numbers.count):
        value = items[index]
        if value == 0.0 and not is_text[column]:
            out.append(ZERO)
        elif value != value:
            pass
        elif is_text[column]:
            out.write(labels[column][i64(value)])
        elif -1e15 < value < 1e15 and float(whole := i64(value)) == value:
            _write_whole(out, whole)
        else:
            out.write(repr(value).removesuffix(".0").encode())
        column += 1
        if column == width:
            column = 0
            out.append(NEWLINE)
        else:
            out.append(COMMA)
    return out.getvalue()


def _write_whole(out: BytesWriter, value: i64) -> None:
    if value < 0:
        out.append(MINUS)
        value = -value
    if value >= 10:
        _write_whole(out, value // 10)
    out.append(u8(ZERO + value % 10))
