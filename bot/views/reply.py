"""What a command answers, in terms that Discord and the terminal can both show."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.game.state.offer import Offer
from bot.views.map_view import MapView

TEXT_LIMIT = 2000


@dataclass(frozen=True)
class Button:
    label: str
    offer: Offer
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"
    disabled: bool = False


@dataclass(frozen=True)
class Choice:
    label: str
    offer: Offer
    description: str = ""


@dataclass(frozen=True)
class Menu:
    prompt: str
    choices: Sequence[Choice]  # 25 at most
    several: bool = False  # more than one may be chosen: see `Offer.joined`


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


@dataclass(frozen=True)
class Message:
    """`text` is Discord markdown, already escaped, within TEXT_LIMIT.

    A control is known by the message's random `id` and its place in `offers`.
    """

    text: str
    private: bool = False
    pings: tuple[int, ...] = ()  # the only users whom it may notify
    map: MapView | None = None
    rows: Sequence[Sequence[Button]] = ()  # up to five rows of five, counting the menu as a row
    menu: Menu | None = None
    files: Sequence[File] = ()
    replaces: bool = False  # rewrite the private message whose button was pressed
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))

    @property
    def offers(self) -> list[Offer]:
        choices = self.menu.choices if self.menu else ()
        return [button.offer for row in self.rows for button in row] + [c.offer for c in choices]


@dataclass(frozen=True)
class Form:
    """One long text field. Submitting it calls `command` with the text as `argument`."""

    title: str
    label: str
    placeholder: str
    command: str
    argument: str


@dataclass(frozen=True)
class Reply:
    """Messages in the order to send them, or else a form."""

    messages: Sequence[Message] = ()
    form: Form | None = None
