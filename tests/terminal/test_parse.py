"""Reading and completing a typed line."""

from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.commands.core import registry
from bot.game.errors import RefusedError
from bot.terminal.completion import LineCompleter
from bot.terminal.markdown import styled
from bot.terminal.parse import find_command, read_arguments

registry.load()


def parse(line):
    command, text = find_command(line)
    return command.qualified_name, read_arguments(command, text, len)


@pytest.mark.parametrize(
    ("line", "name", "arguments"),
    [
        ("/move G7", "move", {"to": "G7"}),
        ("MOVE C3 G7 Dash:YES", "move", {"to": "C3 G7", "dash": True}),
        (
            "/move token:Goblin 2 to: 3e mode:Fly",
            "move",
            {"token": "Goblin 2", "to": "3e", "mode": "fly"},
        ),
        ("/move G7 say:He says: run", "move", {"to": "G7", "say": "He says: run"}),
        ('/move G7 say:"a dash:true\\nb"', "move", {"to": "G7", "say": "a dash:true\nb"}),
        (
            "/place Goblin Boss C3 owner:ann",
            "place",
            {"name": "Goblin Boss", "at": "C3", "owner": 3},
        ),
        ("/place C3 name:Aria", "place", {"name": "Aria", "at": "C3"}),
        ("/terrain rubble C3:F6 a1:b2", "terrain", {"kind": "rubble", "area": "C3:F6 a1:b2"}),
        (
            "/push Goblin 1 10 direction:n",
            "push",
            {"token": "Goblin 1", "distance": 10, "direction": "n"},
        ),
        ("/range Goblin 1", "range", {"token": "Goblin 1"}),
        ("/encounter start http://otfbm.io/3x3", "encounter start", {"url": "http://otfbm.io/3x3"}),
        ("/encounter start 30 20", "encounter start", {"width": 30, "height": 20}),
        (
            "/encounter start url:https://otfbm.io/3x3",
            "encounter start",
            {"url": "https://otfbm.io/3x3"},
        ),
    ],
)
def test_a_line_is_read_by_the_commands_own_options(line, name, arguments):
    assert parse(line) == (name, arguments)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/jump", "needs to"),
        ("g7", "type /move G7"),
        ("/move G7 dsh:true", "Did you mean dash"),
        ("/move G7 dash:maybe", "true or false"),
        ("/move G7 mode:hop", "walk, crawl"),
        ("/move G7 height:high", "whole number"),
        ("/move to:G7 to:G8", "given twice"),
        ("/jump G6 to:G7", "left over"),
        ("/encounter", "/encounter start"),
        ("/encounter settings remind:nan", "a number"),
        ("/encounter start map:nothing.png", "no file called"),
    ],
)
def test_a_mistake_is_named(line, cause):
    with pytest.raises(RefusedError, match=cause):
        parse(line)


PIECES = ["/move", "/place", "encounter start", " ", '"', "\\", ":", "to:", "map:", "~", "\0", "9"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_line_is_a_command_or_a_refusal(line):
    try:
        name, arguments = parse(line)
    except RefusedError:
        return
    assert callable(registry.handler(name))
    assert None not in arguments.values()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("/encounter sta", ["/encounter start"]),
        ("/move G7 da", ["dash:"]),
        ("/move G7 mode:c", ["crawl", "climb"]),
        ("/move G7 token:go", ["Goblin"]),
        ("/move G7 token:Goblin pre", ["preview:"]),
        ("as a", ["ann"]),
        ("/nothing at", []),
    ],
)
async def test_tab_completes_commands_options_and_values(line, expected):
    async def suggest(name, option, typed):
        return ["Goblin"] if (option, typed) == ("token", "go") else []

    session = SimpleNamespace(suggest=suggest, players=SimpleNamespace(names=["dm", "ann"]))

    assert [each.text for each in await LineCompleter(session).complete(line)] == expected


def test_markdown_keeps_its_lines_and_a_name_stays_text():
    markdown = "**A\\*b\\_** <@7>\n-# [red]\x1b[2J\n```\n * . *\n```"

    assert styled(markdown, lambda _: "ann").plain == "A*b_ @ann\n[red][2J\n * . *"
