"""The document of `tournament`."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from simcli.commands.tournament import plots
from simcli.commands.tournament.head_to_head import Matchup
from simcli.commands.tournament.result import Tournament, TournamentRecord
from simcli.inputs import names
from simcli.plans.metadata import RunMetadata
from simcli.report import headings, judging_text, numbers
from simcli.report.document import INTERVAL, SUMMARY_HEADING, CsvRows, Document, Table

MOST_SENTENCES = 3
MOST_NAMES = 4
MOST_PAIRS_IN_TERMINAL = 21


def heading(metadata: RunMetadata, games: int) -> Document:
    players = f"Players: {names.listing(metadata.strategies)}, in balanced tables; each takes every seat equally often."
    title = headings.headline(metadata, f"a tournament of {names.counted(games, 'game')}")
    return Document(title, [players, *headings.setup_lines(metadata)[1:]])


def document(result: Tournament, metadata: RunMetadata, record: TournamentRecord) -> Document:
    page = heading(metadata, result.games)
    page.data = {**headings.identity(metadata), **result.as_json()}
    page.files, page.assumed = _files(result), metadata.assumed
    if not result.standings:
        page.notes = ["Too few games were finished to put all the strategies on one scale."]
        return page
    cycles = result.cycles
    leader, summary = _leader(result, bool(cycles)), _cycle_summary(result, cycles, metadata)
    page.tables = [_ratings_table(result), _pairs_table(result)]
    if result.scores:
        rows = [[name, *numbers.parts(result.scores[name], signed=True)] for name in result.order]
        title = "Mean return, which is what the players play for; the ratings count only wins"
        page.tables.insert(1, Table(title, ["strategy", "return", INTERVAL], rows))
    page.findings = [f"{leader}.", *_cycle_lines(cycles), *_upsets(result, cycles)]
    if not cycles and len(result.standings) > 2:
        page.findings.append(f"{summary}.")
    page.notes = [
        *judging_text.disagreement((f"the win rate of {s.strategy}", s.win_rate, "%") for s in result.standings),
        *_notes(result, metadata, record.fewest_seats),
    ]
    page.plots = [plots.ratings(result, leader), plots.head_to_head(result, summary)]
    return page


def _files(result: Tournament) -> dict[str, CsvRows]:
    ratings = [[*s.as_json().values(), s.win_rate.value, *s.win_rate.bounds()] for s in result.standings]
    pairs = [
        [m.strategy, m.opponent, m.games, m.estimate.value, *m.estimate.bounds(), m.significant, m.verdict]
        for m in result.matchups.values()
    ]
    return {
        "ratings.csv": [
            ["strategy", "rating", "low", "high", "games", "win_rate", "win_rate_low", "win_rate_high"],
            *ratings,
        ],
        "head_to_head.csv": [
            ["strategy", "opponent", "games", "share", "low", "high", "significant", "verdict"],
            *pairs,
        ],
        "summary.csv": [
            SUMMARY_HEADING,
            *(["ratings", row[0], "rating", *row[1:4]] for row in ratings),
            *(["strategies", row[0], "win_rate", *row[5:]] for row in ratings),
            *(["head_to_head", f"{row[0]} against {row[1]}", "share", *row[3:6]] for row in pairs),
        ],
    }


def _ratings_table(result: Tournament) -> Table:
    rows = [
        [s.strategy, *numbers.parts(s.rating, signed=True), *numbers.parts(s.win_rate, "%"), f"{s.games:,}"]
        for s in result.standings
    ]
    return Table("Ratings", ["strategy", "rating", INTERVAL, "win rate", INTERVAL, "games"], rows)


def _pairs_table(result: Tournament) -> Table:
    words = {"beats": "beats", "loses": "loses to", "even": "is even with", "inconclusive": "is undecided with"}
    pairs = [result.matchups[pair] for pair in itertools.combinations(result.order, 2)]
    rows = [[m.strategy, words[m.verdict], m.opponent, *numbers.parts(m.estimate, "%"), f"{m.games:,}"] for m in pairs]
    return Table(
        "Head to head: the first's share of the wins that went to either",
        ["strategy", "verdict", "opponent", "share", INTERVAL, "games"],
        rows,
        text_columns=3,
        in_terminal=len(rows) <= MOST_PAIRS_IN_TERMINAL,
    )


def _some(labels: Sequence[str]) -> str:
    if len(labels) <= MOST_NAMES:
        return names.listing(labels)
    return names.listing([*labels[: MOST_NAMES - 1], f"{len(labels) - MOST_NAMES + 1} others"])


def _leader(result: Tournament, has_cycles: bool) -> str:
    first, second = result.standings[:2]
    close = [each for each in result.standings if not each.behind]
    if len(close) == 1:
        wins = [numbers.value(each.win_rate, "%") for each in (first, second)]
        where = " in this field" if has_cycles else ""
        return f"{first.strategy} is the strongest{where}: it wins {wins[0]} per seat, and {second.strategy} {wins[1]}"
    who = _some([each.strategy for each in close])
    if all(each.level for each in close):
        return f"{who} are rated about the same" + (", above the rest" if len(close) < len(result.standings) else "")
    return f"These games do not show which of {who} is the strongest"


def _cycle_summary(result: Tournament, cycles: Sequence[Sequence[Matchup]], metadata: RunMetadata) -> str:
    """What the head-to-head results come to."""
    if cycles:
        ring = [edge.strategy for edge in cycles[0]]
        return f"A cycle: {ring[0]} beats {', which beats '.join([*ring[1:], ring[0]])}"
    first, *others = result.order
    beaten = [other for other in others if result.matchups[first, other].verdict == "beats"]
    record = "every other strategy" if beaten == others and len(others) > 1 else _some(beaten)
    opening = f"{first} beats {record}" if beaten else f"{first} is not shown to beat any other strategy"
    if len(others) == 1:
        return opening
    if len(metadata.strategies) <= metadata.seats:
        return f"{opening}; tables that seat everybody cannot show a cycle"
    if result.may_hide_a_cycle:
        return f"{opening}; no cycle shows, but the games are too few to rule one out"
    return f"{opening}, and there is no cycle at {metadata.seats} seats"


def _edge(matchup: Matchup) -> str:
    return f"{matchup.strategy} beats {matchup.opponent} with {numbers.with_interval(matchup.estimate, '%')}"


def _cycle_lines(cycles: Sequence[Sequence[Matchup]]) -> list[str]:
    lines = [f"A cycle, which the ratings hide: {'; '.join(map(_edge, cycle))}." for cycle in cycles[:MOST_SENTENCES]]
    if len(cycles) > MOST_SENTENCES:
        lines.append(f"--json lists {names.counted(len(cycles) - MOST_SENTENCES, 'more cycle')}.")
    return lines


def _upsets(result: Tournament, cycles: Sequence[Sequence[Matchup]]) -> list[str]:
    told = {(edge.strategy, edge.opponent) for cycle in cycles for edge in cycle}
    upward = [result.matchups[b, a] for a, b in itertools.combinations(result.order, 2) if (b, a) not in told]
    upsets = sorted(
        (each for each in upward if each.verdict == "beats"), key=lambda each: -round(each.estimate.value, 9)
    )
    return [f"Although it is rated lower, {_edge(each)}." for each in upsets[:MOST_SENTENCES]]


def _notes(result: Tournament, metadata: RunMetadata, fewest_seats: int) -> list[str]:
    lines = []
    if result.repetitive:
        lines.append(
            f"Warning: the {result.games:,} games are repeats of only "
            f"{names.counted(result.distinct_games, 'distinct game')}. "
            "The intervals describe these players on this set-up, and say little about the game."
        )
    ties = result.outcomes["draw"] + result.outcomes["unfinished"]
    swapped = [(a, b) for a, b in itertools.pairwise(result.standings) if a.win_rate.value < b.win_rate.value - 1e-9]
    if swapped:
        above, below = swapped[0]
        lines.append(
            f"The order is not quite that of the win rates: {above.strategy} is rated above {below.strategy}, but won "
            f"less often. A rating allows for who else was at the table{', and gives credit for ties' if ties else ''}."
        )
    if metadata.teams:
        lines.append(
            "A strategy's wins are those of its side, and a team is as strong as its members' mean rating. "
            "A pair is compared only in games in which they were on different sides."
        )
    if ties:
        lines.append(f"Nobody won {ties:,} of the games, which count as ties among all their sides.")
    if winless := [each.strategy for each in result.standings if not each.win_rate.value]:
        lines.append(f"{_some(winless)} never won, and may be weaker than any rating can show.")
    if unmet := sum(not each.games for each in result.matchups.values()) // 2:
        lines.append(f"{names.counted(unmet, 'pair')} never met: play more games.")
    if fewest_seats < metadata.seats and fewest_seats < len(metadata.strategies):
        lines.append(
            f"These results hold for {metadata.seats} seats. Cycles show more readily with --seats {fewest_seats}."
        )
    lines.append(
        "400 more rating points mean ten times the wins at the same table, and 0 is the middle of this field. "
        f"A verdict allows for testing every pair, and needs a share {numbers.RATE_GAP} or more from 50%."
    )
    return lines + [caveat.sentence for caveat in metadata.caveats]
