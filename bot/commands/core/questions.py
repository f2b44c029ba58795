"""Turns a question about what was typed into buttons that run the command again, corrected."""

import inspect
import re
from collections.abc import Mapping
from typing import Any

from bot.commands.core import registry
from bot.commands.core.layout import in_rows, private
from bot.game import limits
from bot.game.errors import Reading, UnclearError
from bot.game.state.offer import Offer
from bot.views.markdown import escape
from bot.views.reply import Button, Choice, Menu, Message, Reply

_MOST_BUTTONS = 10
_LONGEST_LABEL = 80
# Options that hold the user's own words, which are never looked up.
_FREE_TEXT = ("say", "note", "rename")


def can_repeat(arguments: Mapping[str, Any]) -> bool:
    """Returns whether a button can hold these arguments. It cannot hold an uploaded file."""
    plain = (str, int, float, list, tuple, dict)
    return all(value is None or isinstance(value, plain) for value in arguments.values())


def ask(question: UnclearError, user: int, command: str, arguments: dict[str, Any]) -> Reply:
    """Returns the question in private, with a button or a menu entry for each reading."""
    places = _places(question, arguments)
    if not (places and can_repeat(arguments)):
        return private(str(question))
    option, before, after = places[0]
    text = str(question)
    if len(places) > 1 and question.readings:
        text += f" (This is for the option {option}.)"
    accepted = inspect.signature(registry.handler(command)).parameters

    def offer(reading: Reading) -> Offer:
        corrected = arguments | {option: before + reading.text + after} | dict(reading.options)
        return Offer(command, corrected, user, single_use=True)

    offers = [
        (reading.label[:_LONGEST_LABEL], offer(reading))
        for reading in question.readings[: limits.MENU_CHOICES]
        if all(name in accepted for name in reading.options)
    ]
    if len(offers) <= _MOST_BUTTONS:
        return private(text, in_rows(Button(*each) for each in offers))
    menu = Menu("Choose one", [Choice(*each) for each in offers])
    return Reply([Message(escape(text), private=True, menu=menu)])


def _places(question: UnclearError, arguments: dict[str, Any]) -> list[tuple[str, str, str]]:
    """Returns each option that holds the unclear text, with what comes before and after it."""
    typed = question.typed.strip()
    texts = {
        option: value
        for option, value in sorted(arguments.items(), key=lambda item: item[0] != "token")
        if typed and isinstance(value, str) and option not in _FREE_TEXT
    }
    if question.option in texts:
        texts = {question.option: texts[question.option]}
    if whole := [(option, "", "") for option, value in texts.items() if value.strip() == typed]:
        return whole
    item = re.compile(rf"(?:^|[,;])\s*({re.escape(typed)})\s*(?:$|[,;])", re.IGNORECASE)
    return [
        (option, value[: found.start(1)], value[found.end(1) :])
        for option, value in texts.items()
        if (found := item.search(value))
    ]
