"""Whether a stored run may be continued: what differs between its `run.json` and that of the command now typed."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from typing import Any

from simcli.engine.about import WHO_PLAYS

HeaderData = Mapping[str, Any]

_OPTIONS = {
    "seed": "the seed",
    "seats": "the number of seats",
    "fixed_seats": "--fixed-seats",
    "forbid": "--forbid",
    "give": "--give",
    **{
        key: key for key in ("probe", "in_turn", "measured", "watched", "repeats", "interventions")
    },  # only analyses set these
}
_LONGEST = 80


def differences(then: HeaderData, now: HeaderData) -> list[str]:
    """Describes each difference between two headers. The number of games may differ, and is not compared."""
    now = json.loads(json.dumps(now))
    for key, noun in (("command", "the command"), ("game", "the game"), ("version", "the version of simcli")):
        if then.get(key) != now.get(key):
            return [_changed(noun, then.get(key), now.get(key))]
    found = [*_of_players(then, now), *_of_source(then["sources"]["game"], now["sources"]["game"])]
    if then.get("learned") and then.get("learner") != now.get("learner"):
        found.append("its learned players were trained by another version of simcli, or with other settings")
    elif then.get("learned") and then["siblings"] != now["siblings"]:
        found.append(_changed("--trainings", then["siblings"], now["siblings"]))
    found += _of_keys(then, now, _OPTIONS)
    keys = then["rules"] | {key: value for key, value in now["rules"].items() if value or key not in WHO_PLAYS}
    found += _of_keys(then["rules"], now["rules"], {key: f"the rule {key}" for key in keys})
    for key in ("forbid_everyone", "choices"):
        if bool(then.get(key)) != now[key]:
            found.append(_changed(f"--{key.replace('_', '-')}", not now[key], now[key]))
    if now["description"]["gives_reasons"] and then["format"] < 2:
        return ["it is in format 1, which has no losses and no column for the reason that a game ended"]
    found += ["its seats had other bans or gifts"] if then.get("set_ups", {}) != now["set_ups"] else []
    found += ["the position of --from differs"] if then.get("position") != now["position"] else []
    found += _of_keys(then.get("asked", {}), now.get("asked", {}), {key: key for key in now.get("asked", {})})
    return list(dict.fromkeys(found))


def _of_keys(then: HeaderData, now: HeaderData, nouns: Mapping[str, str]) -> list[str]:
    """Compares the keys in `nouns`. Two mappings also differ if only their order does, which matters for --vary."""
    return [
        _changed(noun, then.get(key), now.get(key))
        for key, noun in nouns.items()
        if then.get(key) != now.get(key) or (isinstance(now.get(key), dict) and [*then[key]] != [*now[key]])
    ]


def _of_players(then: HeaderData, now: HeaderData) -> Iterator[str]:
    if (then.get("players"), then.get("mixed")) != (now["players"], now["mixed"]):
        before, after = ("a mix of " * bool(each.get("mixed")) + _shown(each.get("players")) for each in (then, now))
        yield f"the players were {before}, and are now {after}"
    yield from _of_keys(then, now, {"against": "--against"})
    for group in ("players", "against"):
        if then.get(group) == now[group]:
            for old, new in zip(then["sources"][group], now["sources"][group], strict=False):
                # A learned player that is still to be trained has no weights yet.
                was = old["arguments"], old["source"]["name"], old.get("weights") if "weights" in new else None
                if was != (new["arguments"], new["source"]["name"], new.get("weights")):
                    yield f"{new.get('file') or new['label']} was edited"
                yield from _of_source(old["source"], new["source"])


def _of_source(then: HeaderData, now: HeaderData) -> Iterator[str]:
    """An edit to comments or layout is no difference. Formats 1 and 2 lack the `digest` that tells so."""
    name = now.get("path") or now["name"]
    if now.get("digest") and (then.get("digest"), then["name"]) == (now["digest"], now["name"]):
        return
    words = {
        "kind": f"{now['name']} comes from elsewhere",
        "sha256": f"{name} was edited",
        "sheet_sha256": f"the sheet of cards of {name} was edited",
        "neighbours": f"a module that {name} imports was edited",
    }
    found = [sentence for key, sentence in words.items() if then.get(key) != now.get(key)]
    if not found and "digest" in then:
        found = [f"{name} was edited"]
    elif not found and now["kind"] == "object":
        found = [f"an earlier simcli played it, and nothing shows that {name} is still the same"]
    yield from found


def _changed(noun: str, then: object, now: object) -> str:
    return f"{noun} was {_shown(then)}, and is now {_shown(now)}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        value = [f"{key}={_shown(each)}" for key, each in value.items()]
    text = ", ".join(map(_shown, value)) if isinstance(value, list) else "" if value is None else str(value)
    return (text if len(text) <= _LONGEST else text[:_LONGEST] + "...") or "not given"
