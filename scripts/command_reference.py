"""`python -m scripts.command_reference` rewrites docs/commands.md from the declared commands."""

import inspect
from pathlib import Path

from discord import AppCommandOptionType as Kind
from discord.app_commands import ContextMenu, Parameter

from bot.commands.core import registry
from bot.commands.core.slash_commands import roots, slash_commands

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
_INTRODUCTION = """\
# Commands

Every command, as Discord lists it. Options in **bold** are required. This page is generated from
the commands by `python -m scripts.command_reference`.
"""
_KINDS = {
    Kind.string: "text",
    Kind.integer: "whole number",
    Kind.number: "number",
    Kind.boolean: "true or false",
    Kind.user: "member",
    Kind.attachment: "file",
}


def reference() -> str:
    registry.load()
    lines = [_INTRODUCTION]
    for command in slash_commands():
        lines += [f"## /{command.qualified_name}", "", command.description, ""]
        if command.parameters:
            lines += ["| Option | Takes | Meaning |", "|---|---|---|"]
            lines += [*map(_row, command.parameters), ""]
    for menu in roots():
        if isinstance(menu, ContextMenu):
            about = (inspect.getdoc(registry.handler(menu.name)) or "").partition("\n\n")[0]
            lines += [f"## {menu.name}", "", f"In a message's Apps menu. {about}".strip(), ""]
    return "\n".join(lines)


def _row(option: Parameter) -> str:
    name = f"**{option.name}**" if option.required else option.name
    meaning = option.description.replace("|", r"\|").replace("*", r"\*")
    return f"| {name} | {_takes(option)} | {meaning} |"


def _takes(option: Parameter) -> str:
    if option.choices:
        return " ".join(f"`{choice.name}`" for choice in option.choices)
    kind, low, high = _KINDS[option.type], option.min_value, option.max_value
    if option.type is Kind.string:
        return f"{kind}, with suggestions" if option.autocomplete else kind
    start = "" if low is None else f" from {low}"
    return kind + start + ("" if high is None else f" up to {high}")


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
