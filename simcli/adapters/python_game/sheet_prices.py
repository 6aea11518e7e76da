"""Which columns of a sheet are prices, and what each card costs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from simcli.authoring.cards import Sheet
from simcli.authoring.game import Game
from simcli.engine.about import ListedCard
from simcli.inputs import names
from simcli.inputs.sheets.headers import Column, snake_case

PRICE_WORDS = ("cost", "price")


def price_columns(user_class: type[Game], sheet: Sheet) -> list[Column]:
    """Those that the class names; or else `cost` or `price`; or else all like `wood cost`. They must hold numbers."""
    by_key = {column.key: column for column in sheet.columns}
    declared = [user_class.cost] if isinstance(user_class.cost, str) else user_class.cost
    if isinstance(declared, list | tuple) and all(isinstance(each, str) for each in declared) and any(declared):
        keys = [
            names.pick(snake_case(each), by_key, f"column in the cost of {user_class.__name__}:") for each in declared
        ]
    else:  # a class may also use the name `cost` for a method or a table of its own
        keys = [key for key in PRICE_WORDS if key in by_key][:1]
        keys = keys or [key for key in by_key if any(word in PRICE_WORDS for word in key.split("_"))]
    first_row = dict(zip(by_key, sheet.rules, strict=False))
    return [by_key[key] for key in keys if type(first_row[key].default) in (int, float)]


def listed_cards(user_class: type[Game], sheet: Sheet, rules: Mapping[str, Any]) -> list[ListedCard]:
    """The cards that are in the game. One whose cells in the columns of prices are all empty has no price."""
    columns, listed = price_columns(user_class, sheet), []
    known = {names.fold(kind.name): kind.label for kind in sheet.kinds}
    for kind, card, count in zip(sheet.kinds, sheet.cards(rules), sheet.counts(rules), strict=True):
        cells = sheet.table.rows[kind.rows[0]].cells
        price = {column.key: getattr(card, column.key) for column in columns}
        if not any(price.values()) and not any(char.isdigit() for each in columns for char in cells[each.at]):
            price = {}
        named = [known.get(names.fold(cell)) for cell in vars(card).values() if isinstance(cell, str)]
        mentions = tuple(dict.fromkeys(label for label in named if label and label != known[names.fold(kind.name)]))
        keys = {key: f"card.{kind.label}.{key}" for key in price}
        listed += [ListedCard(kind.label, price, keys, mentions)] * (count > 0)
    return listed
