# compiled by mypyc
"""The engine's game, over a game in plain Python."""

from __future__ import annotations

import contextlib
import io
import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, Final, TypeVar

from mypy_extensions import i64, mypyc_attr

from simcli.adapters.python_game import error_hints, every_action, narration, score_direction, seat_text
from simcli.adapters.python_game.action_table import ActionTable
from simcli.adapters.python_game.boards import BoardReader, board_of
from simcli.adapters.python_game.dealer import Dealer
from simcli.adapters.python_game.positions import Positions
from simcli.adapters.python_game.reading import survey
from simcli.adapters.python_game.reading.reader import Reader
from simcli.adapters.python_game.rule_calls import RuleCaller
from simcli.adapters.python_game.seat_resources import SeatResources
from simcli.adapters.python_game.state import PlainState
from simcli.adapters.python_game.tables import copy_state
from simcli.authoring.class_checks import mentions
from simcli.authoring.game import Game, instantiate
from simcli.authoring.state import State
from simcli.authoring.tracking.copying import Memo
from simcli.engine.about import GUESS_KIND, Kind
from simcli.engine.game import EngineGame
from simcli.engine.places import PlaceMap
from simcli.engine.rng import Rng
from simcli.engine.state import LOSS, SCORED, UNFINISHED, WIN, EngineState
from simcli.engine.survey import Survey
from simcli.errors import InputError, PlayError
from simcli.inputs import names
from simcli.inputs.fields import Fields
from simcli.supervision import global_state, tracebacks, watchdog

MAX_ROUNDS: Final = "game.max_rounds"
MAX_ACTIONS: Final = "game.max_actions"
KIND_GAMES: Final = 40  # random games from which the kind of a game is guessed
EXPLORED_ACTIONS: Final = 4_000  # of random play, to list the options
THOROUGH: Final = 25  # times as many, before a ban is refused as unknown
OVERRUN: Final = 5  # times as many, to finish the last game
# So that a survey takes about as long whatever the size of the game, these count as one more action.
CARDS_PER_ACTION: Final = 50  # of a deck that is set up
LEGAL_PER_ACTION: Final = 100  # in a list of legal actions
_TRIED_LOWEST: Final[dict[object, bool | None]] = {}  # by class, seats and rules
_SURVEYS: Final[dict[object, Survey]] = {}  # likewise
MOST_READERS: Final = 8
T = TypeVar("T")


@mypyc_attr(allow_interpreted_subclasses=True)
class PlainGame(EngineGame):
    """`class_loader.engine_class` makes a subclass of this for each class of a user's."""

    user_class: ClassVar[Any]
    sheet: ClassVar[Any]
    pickled_as: ClassVar[Any]

    def __init__(self, seats: int, rules: Mapping[str, Any]) -> None:
        super().__init__(seats, rules)
        kind: Any = type(self)
        self.max_rounds: int = rules[MAX_ROUNDS]
        self.max_actions: int = rules[MAX_ACTIONS]
        self.teams = list(kind.user_class.teams)
        self._explored = 0
        global_state.first_seen(kind.user_class)
        try:
            with watchdog.limited(f"The set-up of {self.about.title}"):
                self.user_game: Any = instantiate(kind.user_class, kind.sheet, seats, rules)
                self.rule_caller: RuleCaller = RuleCaller(
                    self.user_game, self.options, Dealer(self.user_game, kind.sheet)
                )
                self.roles = self.rule_caller.roles
                self.offers = self.rule_caller.offers()
                with global_state.unchanged(kind.user_class):
                    example = self.rule_caller.set_up(Rng(0))
            copy_state(example, Rng(0), Memo())  # refuses at once what cannot be copied
            error_hints.check_set_up(self.user_game, example)
            self.resources: SeatResources = SeatResources(self.user_game, example)
        except InputError:
            raise
        except Exception as error:
            cause = tracebacks.describe_error(error)
            raise PlayError(f"The set-up failed for {names.counted(seats, 'seat')} (seed 0): {cause}") from error
        self.action_table: ActionTable = self.rule_caller.action_table
        self.board: BoardReader | None = board_of(self.user_game, example)
        self._place_map: PlaceMap | None = None
        self.positions: Positions = Positions(self, example)
        self.sheet_cards = self.user_game._cards
        self.example: Any = example  # a table after the set-up
        # A deck's name would tell a learned player about the game's own decks what it could not know of a new one.
        self._unread: list[str] = ["roles"] if self.rule_caller.dealer.has_dealt_decks else []
        self._readers: list[Reader] = []
        self.cards = self.resources.cards
        self.cards_needing_give = self.resources.cards_needing_give
        self.burdens = [card for card in self.cards if self.resources.is_burden(card)]
        self.gives_reasons = True
        declared: Any = self.user_game.cooperative
        self.declares_one_side: bool = declared is True or seats == 1 or self.rule_caller.is_one_team()
        self._guesses_kind: bool = rules[GUESS_KIND] and (self.declares_one_side or declared is not False)
        self._kind: Kind | None = None
        self._declared_lowest: bool | None = score_direction.declared(self.user_game)
        self._lowest: bool | None = None  # until it is first asked for
        self._tried_lowest: bool | None = None
        self.game_measures = ["first_seat"]
        self.seat_measures = self.resources.columns
        self.round_measures = ["score", *self.resources.columns]

    def deal(self, rng: Rng) -> EngineState:
        return PlainState(self, self.rule_caller.set_up(rng))

    def restore(self, fields: Fields, rng: Rng) -> EngineState:
        state = PlainState(self, State(self.seats, rng, self.roles))
        self.positions.read(fields, state)
        return state

    def action_name(self, action: i64) -> str:
        name = self.action_table.names.get(action)
        if name is None:
            raise ValueError(f"{self.about.title} has no action {action}.")
        return name

    def option_of(self, action: i64) -> i64:
        return self.action_table.option_of[action]

    def place_map(self) -> PlaceMap | None:
        if self.board is not None and self._place_map is None:
            self._place_map = self.board.board._place_map()
        return self._place_map

    def places_named(self, action: i64) -> list[int]:
        return [] if self.board is None else self.board.named_in(self.action_name(action))

    def kind(self) -> Kind:
        if self._kind is None:
            usual = Kind.COOPERATIVE if self.declares_one_side else super().kind()
            guess = Kind.SCORED if self.declares_one_side else Kind.COOPERATIVE
            self._kind = guess  # for the trial games themselves
            lowest, self._lowest = self._lowest, False  # likewise
            self._kind = guess if self._guesses_kind and self._trial_games_fit(guess) else usual
            self._lowest = lowest
        return self._kind

    def has_one_side(self) -> bool:
        return self.kind().one_side

    def _trial_games_fit(self, guess: Kind) -> bool:
        """A game seems cooperative if its rules only ever name all seats or none as the winner.

        A game of one side seems to be played for its score if it ends without a word on who won, and is never won.
        """
        fits, actions = False, 0
        with trial(self):
            for seed in range(KIND_GAMES):
                state, rng = PlainState(self, self.rule_caller.set_up(Rng(seed))), Rng(seed)
                state.begin()
                while not state.is_over and actions < OVERRUN * EXPLORED_ACTIONS:
                    state.step(rng.choice(state.legal_actions()))
                    watchdog.step()
                    actions += 1
                if not state.is_over:
                    break
                if guess is Kind.SCORED:
                    if state.ending == WIN:
                        return False
                    fits = fits or state.ending == SCORED
                elif state.ending != UNFINISHED:
                    if state.ending != LOSS and not state.is_won_together():
                        return False
                    fits = True
        return fits

    def is_kind_guessed(self) -> bool:
        return self.kind() is (Kind.SCORED if self.declares_one_side else Kind.COOPERATIVE)

    def plays_for_score(self) -> bool:
        return self.declares_one_side and self.kind() is Kind.SCORED

    def lowest_wins(self) -> bool:
        lowest = self._lowest
        if lowest is None:
            if self._declared_lowest and mentions(type(self.user_game), Game, "lowest_wins"):
                self._declared_lowest = not self._on_twin(score_direction.turns_scores_round, self.rules)
            if self._declared_lowest is None and not self.plays_for_score():
                self._tried_lowest = self._lowest_wins_trials(self.rules)
                if self._tried_lowest is None and self.has_one_side():  # these rules may be too hard to win at all
                    self._tried_lowest = self._lowest_wins_trials({rule.key: rule.default for rule in self.about.rules})
            lowest = self._lowest = bool(self._declared_lowest or self._tried_lowest)
        return lowest

    def is_direction_guessed(self) -> bool:
        return self.lowest_wins() and self._declared_lowest is None

    def is_direction_unknown(self) -> bool:
        return not self.lowest_wins() and self._declared_lowest is None and self._tried_lowest is None

    def _lowest_wins_trials(self, rules: Mapping[str, Any]) -> bool | None:
        key = (type(self), int(self.seats), repr(sorted(rules.items())))
        if key not in _TRIED_LOWEST:
            _TRIED_LOWEST[key] = self._on_twin(score_direction.lowest_wins_trials, rules)
        return _TRIED_LOWEST[key]

    def _on_twin(self, test: Callable[[PlainGame], T], rules: Mapping[str, Any], lowest: bool = False) -> T | None:
        """Runs a test on another game object, so that its trial games add nothing to this one's lists of actions."""
        kind = self.kind()
        found: list[T] = []
        with trial(self):
            twin = type(self)(self.seats, rules)
            twin._kind, twin._lowest = kind, lowest
            found.append(test(twin))
        return found[0] if found else None

    def survey(self) -> Survey:
        key = (type(self), int(self.seats), repr(sorted(self.rules.items())))
        if key not in _SURVEYS:
            _SURVEYS[key] = self._on_twin(survey.of, self.rules, self.lowest_wins()) or Survey()
        return _SURVEYS[key]

    def reader(self, facts: frozenset[int]) -> Reader:
        for reader in self._readers:
            if reader.facts is facts:
                return reader
        self._readers = [
            *self._readers[-MOST_READERS:],
            Reader(self.example, self.sheet_cards, facts, self.board, self._unread),
        ]
        return self._readers[-1]

    def return_bounds(self) -> tuple[float, float]:
        return (-math.inf, math.inf) if self.plays_for_score() else (0.0, 1.0)

    def known_options(self) -> list[str]:
        self._explore(EXPLORED_ACTIONS)
        answers = self.action_table.answer_options
        return sorted([each for at, each in enumerate(self.options) if at not in answers], key=names.fold)

    def named_actions(self) -> list[str]:
        return list(self.action_table.names.values())

    def rare_options(self) -> list[str]:
        self._explore(THOROUGH * EXPLORED_ACTIONS)
        return self.options + self.named_actions()

    def _explore(self, actions: int) -> None:
        """Plays at random, to see what is ever on offer."""
        if self._explored >= actions:
            return
        deck = len(self.user_game._deck)
        with trial(self):
            while self._explored < actions:
                self._explored += 1 + deck // CARDS_PER_ACTION
                state, rng = self.new_state(self._explored), Rng(self._explored)
                while not state.is_over and self._explored < OVERRUN * actions:
                    legal = state.legal_actions()
                    state.step(rng.choice(legal))
                    watchdog.step()
                    self._explored += 1 + (len(legal) + deck // CARDS_PER_ACTION) // LEGAL_PER_ACTION

    def user_object(self) -> Any:
        return self.user_game

    def narrate(self, before: EngineState | None, action: i64, after: EngineState) -> list[str]:
        return [] if before is None else narration.narrate(before, self.action_name(action), after)

    def narrate_for(self, seat: int, before: EngineState, action: i64, after: EngineState) -> list[str]:
        return seat_text.narrate(self.user_game, seat, before, action, after)

    def all_actions(self) -> list[str]:
        return every_action.names_of(self)

    def explore_further(self, times: int) -> list[str]:
        """The names of the actions that come up in so many times the usual random play."""
        self._explore(times * EXPLORED_ACTIONS)
        return self.named_actions()

    def origin(self) -> Any:
        kind: Any = type(self)
        return kind.pickled_as


@contextlib.contextmanager
def trial(game: PlainGame) -> Iterator[None]:
    """Trial games leave no trace. A mistake in the rules is left for the real games to report."""
    with (
        global_state.unchanged(game.user_game),
        watchdog.limited(f"One move in a trial game of {game.about.title}"),
        contextlib.suppress(Exception),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        yield
