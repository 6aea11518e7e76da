"""Whether a stored run may be continued: what differs between its `run.json` and that of the command now typed."""

from __future__ import annotations

import hashlib
import inspect
import json
from collections.abc import Iterator, Mapping
from types import CodeType
from typing import Any

from simcli.plans.plan import Plan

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
    for name, digest in now.get("objects", {}).items():
        if then.get("objects", {}).get(name, digest) != digest:
            found.append(f"{name} was edited")
    found += _of_keys(then, now, _OPTIONS)
    found += _of_keys(then["rules"], now["rules"], {key: f"the rule {key}" for key in then["rules"] | now["rules"]})
    for key in ("forbid_everyone", "choices"):
        if bool(then.get(key)) != now[key]:
            found.append(_changed(f"--{key.replace('_', '-')}", not now[key], now[key]))
    if now["description"]["gives_reasons"] and then["format"] < 2:
        return ["it is in format 1, which has no losses and no column for the reason that a game ended"]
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
    name = now.get("path") or now["name"]
    for key in {**then, **now}:
        if key not in ("name", "path", "text") and then.get(key) != now.get(key):
            yield {
                "kind": f"{now['name']} comes from elsewhere",
                "sha256": f"{name} was edited",
                "sheet_sha256": f"the sheet of cards of {name} was edited",
            }.get(key, f"a module that {name} imports was edited")


def _changed(noun: str, then: object, now: object) -> str:
    return f"{noun} was {_shown(then)}, and is now {_shown(now)}"


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        value = [f"{key}={_shown(each)}" for key, each in value.items()]
    text = ", ".join(map(_shown, value)) if isinstance(value, list) else "" if value is None else str(value)
    return (text if len(text) <= _LONGEST else text[:_LONGEST] + "...") or "not given"


def object_digests(plan: Plan) -> dict[str, str]:
    """A digest of each game or strategy that came from a notebook or a script, and so has no file to hash."""
    named = [(plan.game.name, plan.game), *((each.label, each.source) for each in plan.players + plan.against)]
    return {
        name: hashlib.sha256(repr(_contents(source.load())).encode()).hexdigest()
        for name, source in named
        if source.kind == "object"
    }


def _contents(value: Any) -> list[Any]:
    """The methods of a user's class, and the plain attributes of an instance."""
    kind = value if isinstance(value, type) else type(value)
    own = [cls for cls in kind.__mro__ if cls.__module__.partition(".")[0] not in ("simcli", "simcli_strategies")]
    methods = [item for cls in own for item in vars(cls).items() if inspect.isfunction(item[1])]
    return [_plain(methods), None if value is kind else _plain(vars(value))]


def _plain(value: Any) -> Any:
    if inspect.isfunction(value):
        return _plain([value.__code__, value.__defaults__])
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _plain(value.co_consts)
    if isinstance(value, list | tuple | dict):
        return [_plain(each) for each in (value.items() if isinstance(value, dict) else value)]
    return value if isinstance(value, int | float | str) else None
