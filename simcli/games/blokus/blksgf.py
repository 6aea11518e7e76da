"""Games in Pentobi's `.blksgf` files."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from simcli.engine.rule_set import RuleSet
from simcli.errors import InputError
from simcli.games.blokus.moves import name_of
from simcli.games.blokus.position import play_move
from simcli.inputs import names, values
from simcli.inputs.config.located import LineError

if TYPE_CHECKING:
    from simcli.games.blokus.game import Blokus
    from simcli.games.blokus.state import BlokusState

Node = list[tuple[str, list[str], int]]  # A property is its name in capitals, its values and its line number.

_TOKEN = re.compile(r"[();]|[A-Za-z0-9]+|\[(?:[^\\\]]++|\\.)*+\]|\S", re.DOTALL)
# What may come after each kind of token.
_FOLLOWERS = {"": ("(",), "(": (";",), ";": ("(", ")", ";", "name"), "name": ("value",), ")": ("(", ")")}
_FOLLOWERS["value"] = (*_FOLLOWERS[";"], "value")
_WORDS = {"name": "a property", "value": "a value in [ ]"}


@dataclass(frozen=True)
class Variant:
    name: str  # the value of GM
    preset: str
    seats: int
    colours: str  # the property that holds each colour's moves


VARIANTS = (
    Variant("Blokus", "original", 4, "1234"),
    Variant("Blokus Two-Player", "original", 2, "1234"),
    Variant("Blokus Three-Player", "original", 3, "1234"),
    Variant("Blokus Duo", "duo", 2, "BW"),
)
_SET_UP = re.compile(r"A[BWE0-9]|PL")
_MOVE = re.compile(r"[0-9]+|B|W|BLUE|YELLOW|RED|GREEN")  # This matches too much, so that no move is ignored.


def read(text: str, game_class: type[Blokus]) -> dict[str, Any]:
    """The position after the first variation, with its seats and rules."""
    nodes = _main_line(text.removeprefix("\ufeff"))
    variant = _variant(nodes[0])
    game = game_class(variant.seats, RuleSet.resolve(game_class.about, variant.preset).values)
    state = cast("BlokusState", game.new_state())
    number = 0
    for node in nodes:
        before = number
        for name, parts, line in node:
            if _SET_UP.fullmatch(name):
                raise LineError(line, f"The set-up property {name} is not supported: a game must be moves alone.")
            if not _MOVE.fullmatch(name):
                continue
            if number > before:
                raise LineError(line, f"Moves {number} and {number + 1} are in one node. Put a ';' between them.")
            number += 1
            try:
                _play(state, variant, number, name, ",".join(parts))
            except InputError as error:
                raise LineError(line, str(error)) from None
    return {**state.public_data(), **state.data(), "rules": {"preset": variant.preset}}


def _play(state: BlokusState, variant: Variant, number: int, name: str, cells: str) -> None:
    if name not in list(variant.colours):
        known = names.listing(variant.colours, "or")
        raise InputError(f"Move {number} is by {values.shown(name)}, but {variant.name} has {known}.")
    colour = variant.colours.index(name)
    if cells.strip():
        play_move(state, number, colour, cells)
    elif state.board.can_move(colour):
        raise InputError(f"Move {number} is a pass, but colour {colour + 1} can place a piece, and so must.")


def _variant(root: Node) -> Variant:
    named = [value for name, parts, _ in root if name == "GM" for value in parts]
    if len(named) != 1:
        raise InputError("The first node must name the game once, as in GM[Blokus].")
    for variant in VARIANTS:
        if names.fold(variant.name) == names.fold(named[0]):
            return variant
    known = names.listing((variant.name for variant in VARIANTS), "or")
    raise InputError(f"The game {values.shown(named[0])} is not supported. GM must be {known}.")


def write(state: BlokusState) -> bytes:
    variant = _variant_for(state)
    moves = [f";{variant.colours[colour]}[{name_of(action)}]" for colour, action in state.history()]
    return "\n".join(["(", f";FF[4]CA[UTF-8]GM[{variant.name}]", *moves, ")", ""]).encode()


def _variant_for(state: BlokusState) -> Variant:
    """A file names only its variant, so any house rule would be lost and the game scored wrongly."""
    game = state.blokus
    seated = [each for each in VARIANTS if each.seats == game.seats]
    variant = next((each for each in seated if len(each.colours) == game.colours), seated[0])
    standard = RuleSet.resolve(game.about, variant.preset).values
    changes = [f"{key}={_typed(game.rules[key])}" for key in standard if game.rules[key] != standard[key]]
    changes += ["a gift of points"] if any(list(state.extra_points)) else []
    changes += [f"the rules of {type(game).__name__}"] if game.is_subclassed else []
    if changes:
        raise InputError(
            f"A .blksgf file holds only standard games, such as {variant.name}, and cannot express "
            f"{names.listing(changes)}. Export to .json instead."
        )
    return variant


def _typed(value: object) -> str:
    return ",".join(value) if isinstance(value, tuple) else str(value)


def _main_line(text: str) -> list[Node]:
    """The nodes of the first variation, which ends at the first `)`. The rest is only checked for its syntax."""
    nodes: list[Node] = []
    depth, previous, reading = 0, "", True
    line, counted_to = 1, 0
    for kind, token in _tokens(text):
        if previous and not depth:
            what = "a second game starts. Save each in its own file" if kind == "(" else "text follows the game's end"
            raise _error(token, what)
        if kind not in _FOLLOWERS[previous]:
            expected = " or ".join(_WORDS.get(each, f"'{each}'") for each in _FOLLOWERS[previous])
            raise _error(token, f"expected {expected}, not {values.shown(token[0])}")
        previous = kind
        depth += {"(": 1, ")": -1}.get(kind, 0)
        reading = reading and kind != ")"
        if reading and kind == ";":
            nodes.append([])
        elif reading and kind == "name":
            line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
            nodes[-1].append((token[0].upper(), [], line))
        elif reading and kind == "value":
            nodes[-1][-1][1].append(re.sub(r"\\(?:\r\n|\n|\r|(.))", r"\1", token[0][1:-1]))
    if not previous:
        raise InputError("The file is empty.")
    if depth:
        raise InputError("Not valid SGF: the file ends before the game's closing ')'.")
    return nodes


def _tokens(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if token[0] == "[":
            raise _error(token, "a value has no closing ']'")
        yield "value" if first == "[" else "name" if first.isascii() and first.isalnum() else first, token


def _error(token: re.Match[str], what: str) -> InputError:
    line = token.string.count("\n", 0, token.start()) + 1
    return InputError(f"Not valid SGF on line {line}: {what}.")
