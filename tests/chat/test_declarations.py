"""The declared commands keep to Discord's limits, and the reference page keeps up with them."""

import inspect

import discord
import pytest

from bot.commands.core import registry
from bot.commands.core.slash_commands import roots, slash_commands
from scripts.command_reference import PAGE, reference

registry.load()


def texts(node):
    """What counts toward a command's 8,000 characters."""
    yield from (str(node[key]) for key in ("name", "description", "value") if key in node)
    for child in [*node.get("options", ()), *node.get("choices", ())]:
        yield from texts(child)


def test_every_command_is_within_discords_limits():
    tree = discord.app_commands.CommandTree(discord.Client(intents=discord.Intents.none()))
    payloads = [root.to_dict(tree) for root in roots()]

    assert 0 < len(payloads) <= 100
    assert [each["name"] for each in payloads if sum(map(len, texts(each))) > 8000] == []
    assert [each["name"] for each in payloads if max(map(len, texts(each))) > 100] == []
    for command in slash_commands():
        assert len(command.parameters) <= 25
        assert all(len(option.choices) <= 25 for option in command.parameters)


def test_every_command_and_option_has_a_description_that_was_not_cut_short():
    groups = [root for root in roots() if isinstance(root, discord.app_commands.Group)]
    described = [(group.name, group) for group in groups]
    for command in slash_commands():
        name = command.qualified_name
        described += [(name, command), *((f"{name} {o.name}", o) for o in command.parameters)]

    assert [name for name, each in described if each.description.endswith("…")] == []


def test_discord_is_told_of_exactly_the_options_that_a_handler_takes():
    for command in slash_commands():
        _, *taken = inspect.signature(registry.handler(command.qualified_name)).parameters
        assert sorted(taken) == sorted(option.name for option in command.parameters)


def test_a_name_cannot_be_declared_twice():
    with pytest.raises(ValueError, match="declared twice"):
        registry.press("move")(registry.handler("move"))


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "python -m scripts.command_reference"
