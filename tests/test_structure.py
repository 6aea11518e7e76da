"""The promises of the layout: one registry of commands, typed keywords, and no circle of imports."""

import ast
import dataclasses
import graphlib
import inspect
import json
import typing
from pathlib import Path

import pytest

import simcli
from helpers import ROOT, cli, flat
from simcli import commands
from simcli.cli.main import main
from simcli.commands.options import Keywords, RunOptions
from simcli.plans.options import PlanOptions

PACKAGE = ROOT / "simcli"


@pytest.mark.parametrize("name", commands.playing_commands())
def test_a_command_s_package_gives_it_a_function_and_matches_its_click_declaration(name):
    function, command = getattr(simcli, name), getattr(commands.command_module(name), f"{name.capitalize()}Command")
    shared = {field.name for kind in (PlanOptions, RunOptions) for field in dataclasses.fields(kind)}
    own = set(list(inspect.signature(command).parameters)[1:])
    assert {each.name for each in main.commands[name].params} - shared - {"strict"} == own
    assert own <= set(inspect.signature(function).parameters)
    assert typing.get_origin(typing.get_type_hints(function)["options"]) is typing.Unpack
    assert f"import {name} as {name}" in (PACKAGE / "__init__.py").read_text(encoding="utf-8")  # for editors


def test_editors_are_shown_every_keyword():
    fields = {field.name for kind in (PlanOptions, RunOptions) for field in dataclasses.fields(kind)}
    assert set(Keywords.__annotations__) - {"from_"} == fields - {"game", "json", "stream"}


def run_time_imports(node):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ImportFrom):
            yield from ([f"{child.module}.{alias.name}", child.module] for alias in child.names)
        elif isinstance(child, ast.Import):
            yield from ([alias.name] for alias in child.names)
        elif not (isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING"):
            yield from run_time_imports(child)


def test_no_module_needs_a_circle_of_imports():
    trees = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
        for path in PACKAGE.rglob("*.py")
    }
    graph = {
        name: {next((each for each in meant if each in trees), "") for meant in run_time_imports(tree)} - {name, ""}
        for name, tree in trees.items()
    }
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(trees)


def test_a_damaged_record_is_named_but_a_bug_in_a_report_is_not_blamed_on_the_folder(monkeypatch):
    simcli.value("wildcard", "gold", games=8, out="run", jobs=1, no_plots=True)
    with monkeypatch.context() as patch, pytest.raises(KeyError, match="our bug"):
        patch.setattr("simcli.commands.value.report.heading", lambda *_: {}["our bug"])
        simcli.load_results("run")
    header = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    header["setting"]["receivers"] = "everybody"
    Path("run/run.json").write_text(json.dumps(header), encoding="utf-8")
    said = flat(cli("report", "run", status=2).stderr)
    assert "run.json is not as simcli wrote it" in said and "receivers" in said
