"""Every public name of every release still answers at its old path, with its old arguments."""

import ast
import enum
import functools
import importlib
import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from scripts.public_api import members_of, parameters

ROOT = Path(__file__).parents[2]


@functools.cache
def members_in_source(cls):
    return set(members_of(ast.parse(inspect.getsource(cls)).body[0]))


def has_member(cls, name):
    if hasattr(cls, name):
        return True
    ours = [base for base in cls.__mro__ if base.__module__.startswith("bot.")]
    return any(name in members_in_source(base) for base in ours)


def accepts(new, old):
    """Whether every call that suited the old parameters suits the new."""
    by_position = [p.rstrip("=") for p in old if ":" not in p and not p.startswith("**")]
    now = {p.rstrip(":="): p for p in new}
    added = [p for name, p in now.items() if name not in {each.rstrip(":=") for each in old}]
    return (
        [p.rstrip("=") for p in new[: len(by_position)]] == by_position
        and all(p.rstrip(":=") in now or p.startswith("**") for p in old)
        and all(now.get(p.rstrip(":="), "").endswith("=") for p in old if p.endswith("="))
        and all(p.endswith("=") or p.startswith("*") for p in added)
    )


def breaks(listing):
    for line in listing.splitlines():
        path, name, *old = line.split()
        name, _, member = name.partition(".")
        try:
            value = getattr(importlib.import_module(path), name)
        except (ImportError, AttributeError):
            yield f"gone: {line}"
            continue
        if member and not has_member(value, member):
            yield f"gone: {line}"
        elif isinstance(value, enum.EnumType) and not member:
            continue  # its arguments are Python's own, and differ between versions
        elif old and not accepts(
            new := parameters(getattr(value, member) if member else value), old
        ):
            yield f"changed: {line} -> {' '.join(new)}"


@pytest.mark.parametrize(
    "listing", sorted(Path(__file__).parent.glob("api-*.txt")), ids=lambda p: p.stem
)
def test_a_release_keeps_its_names_and_arguments(listing):
    assert not (found := list(breaks(listing.read_text("utf-8")))), "\n".join(found)


@pytest.mark.parametrize(
    "line",
    [
        "bot.game.nowhere Play",
        "bot.game.play Game",
        "bot.game.play Play.nothing",
        "bot.game.play Play.token self key",
        "bot.game.play Play.token self token=",
        "bot.game.play Play.token self",
    ],
)
def test_a_missing_name_or_a_changed_argument_is_noticed(line):
    assert len(list(breaks(line))) == 1


def test_the_project_imports_no_module_that_is_gone():
    table = tomllib.loads((ROOT / "bot/compat/moved.toml").read_text("utf-8"))
    gone = {
        old
        for old in table["modules"]
        if not (folder := ROOT.joinpath(*old.split("."))).is_dir()
        and not folder.with_suffix(".py").exists()
    }
    files = [
        f for top in ("bot", "benchmarks", "scripts", "tests") for f in (ROOT / top).rglob("*.py")
    ]
    users = [
        (file.name, module)
        for file in files
        if "compat" not in file.parts
        for module, first in re.findall(r"from (bot[\w.]*) import (\w*)", file.read_text("utf-8"))
        if gone & {module, f"{module}.{first}"}
    ]
    assert gone
    assert users == []


def test_old_code_runs_in_a_fresh_interpreter():
    code = """
import bot.game.turns
from bot.game import actions, setup
from bot.game.conditions import afflict
from bot.game.encounter import Token
from bot.game.play import Actor, Play
from bot.rules.course import Course
from bot.rules.creature import Condition
from bot.rules.route import Manner, Router
from bot.rules.budget import Budget
from bot.rules.square import *

play = Play(None, Actor(1))
setup.start(play, setup.blank(5, 5))
play.store("tokens", Token(id=7, name="Aria", at=Square(0, 0)))
aria = play.put(7, side="party")
actions.check_able(play, aria, deed="Dash")
afflict(play, aria, Condition("prone"))
course = Course(play.views.truth, aria)
way = Router(course=course, manner=Manner(), budget=Budget(25)).cheapest([Square(2, 0)])
print(len(way.steps), bot.game.turns.in_order(play.views.table)[0].has("prone"))
play.discard("tokens", 7)
print(play.encounter.tokens)
"""
    result = subprocess.run(
        [sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert result.stdout.split() == ["2", "True", "{}"], result.stderr
