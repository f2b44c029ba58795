"""One action in progress: a working copy of the encounter, and the events so far."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar, Unpack

from msgspec.structs import replace

from bot.game.errors import RefusedError
from bot.game.phrases import with_verb
from bot.game.state.changes import EncounterChanges, TokenChanges, TurnChanges
from bot.game.state.encounter import Absence, Attack, Encounter, Queue, ReadiedMove, Ruling, Token
from bot.game.state.events import Event, Note
from bot.game.visibility import fog
from bot.game.visibility.audience import Subject, subjects_of, table_sees, token_named
from bot.game.visibility.known import Known
from bot.game.visibility.views import Views
from bot.rules.grid.ground import Door, Mask
from bot.rules.grid.square import Position, Square
from bot.rules.model.creature import Creature
from bot.rules.model.mark import Mark
from bot.rules.model.zone import Zone
from bot.rules.scene import Scene

_IDS_PER_CHANGE = 1_000
_Record = TypeVar("_Record", Token, Door, Zone, Ruling, Attack, Absence, Mark, Queue, ReadiedMove)
_FIELD_OF: dict[type, str] = {
    Token: "tokens",
    Door: "doors",
    Zone: "zones",
    Ruling: "rulings",
    Attack: "attacks",
    Absence: "absences",
    Mark: "marks",
    Queue: "queues",
    ReadiedMove: "readied",
}


@dataclass(frozen=True)
class Actor:
    id: int
    manages_channel: bool = False


# The bot itself, when it skips a turn that has waited too long.
CLOCK = Actor(0)
# The bot itself, when it acts on a message of Avrae's.
AVRAE = Actor(-1)


class Play:
    """`version` counts the channel's changes, and keeps new ids apart from all earlier ones."""

    def __init__(self, state: Encounter | None, actor: Actor, version: int = 0) -> None:
        self.before = state
        self.state = state
        self.actor = actor
        self.version = version
        self.events: list[Event] = []
        self.revealed = False  # the table has learnt something that an undo cannot take back
        # The tokens whose turns end with this action, and the exceptions. See `turns/ending.py`.
        self.turns_to_end: tuple[int, ...] = ()
        self.turns_to_keep: tuple[int, ...] = ()
        self.traps_to_pass: frozenset[int] = frozenset()  # a DM has said to carry on over these
        self._views = self.views_before = Views(state) if state else None
        self._last_id = 0

    @property
    def running(self) -> bool:
        return self.state is not None and not self.state.header.ended

    @property
    def is_dm(self) -> bool:
        return self.state is not None and self.actor.id in self.state.header.dms

    @property
    def is_open(self) -> bool:
        """Whether there is an encounter that the actor may look at."""
        return self.running and self.state is not None and (self.state.header.shown or self.is_dm)

    @property
    def encounter(self) -> Encounter:
        """The running encounter, or a refusal if the actor has none to play in."""
        if self.state is None or self.state.header.ended:
            raise RefusedError(
                "No encounter is running here. Start one with /encounter start, or just /place "
                "a token."
            )
        if not (self.state.header.shown or self.is_dm):
            raise RefusedError("The DM is still preparing this encounter, and will show it soon.")
        return self.state

    @property
    def views(self) -> Views:
        encounter = self.encounter
        if self._views is None or self._views.encounter is not encounter:
            self._views = Views(encounter, self._views)
        return self._views

    @property
    def view(self) -> Known:
        """What the actor knows."""
        return self.views.dm if self.is_dm else self.views.players

    def is_seen(self, token: Creature | int) -> bool:
        """Whether the table sees that token now."""
        return self.views.sees(token if isinstance(token, int) else token.id)

    def table_sees(self, *subjects: Subject) -> bool:
        """Whether the players may be told of all these things."""
        return all(table_sees(self.views, self.views_before, subject) for subject in subjects)

    def scene_for(self, token: Creature) -> Scene:
        """The scene in which things happen to a token.

        For one that the table sees, it leaves out the tokens and zones that the table does not.
        """
        return self.views.seen_on_true_map if self.is_seen(token) else self.views.everything

    def known_scene(self, token: Creature) -> Scene:
        """The scene on which to check what the actor asks of a token: a player's is their view."""
        return self.scene_for(token) if self.is_dm else self.views.players_scene

    def token(self, token: Creature | int) -> Token:
        """That token as it is now."""
        return self.encounter.tokens[token if isinstance(token, int) else token.id]

    def riding_party(self, token: Creature) -> list[Token]:
        """A mount and its riders, from any one of them. Or else just that token."""
        mount = token.id if token.mount is None else token.mount
        return [each for each in self.encounter.tokens.values() if mount in (each.id, each.mount)]

    def turn_group(self, token: Creature) -> list[Token]:
        """The tokens whose turns begin and end with this one's: mounts, riders and familiars."""
        party = self.riding_party(token)
        if all(each.alongside is None for each in self.encounter.tokens.values()):
            return party
        leaders = self.views.players.leaders
        heads = dict.fromkeys(leaders.get(each.id, each.id) for each in party)
        members = [*heads, *(key for key, leader in leaders.items() if leader in heads)]
        return list(
            {t.id: t for key in members for t in self.riding_party(self.token(key))}.values()
        )

    def update(self, **changes: Unpack[EncounterChanges]) -> None:
        self.state = replace(self.encounter, **changes)

    def update_token(self, token: Creature | int, **changes: Unpack[TokenChanges]) -> Token:
        """Change those fields of the token as it is now, and return the result."""
        now = self.token(token)
        changed = replace(now, **changes)
        if changed != now:
            self.state = replace(self.encounter, tokens=self.encounter.tokens | {now.id: changed})
        return changed

    def update_turn(self, token: Creature | int, **changes: Unpack[TurnChanges]) -> Token:
        """Change what the token has done this turn."""
        return self.update_token(token, turn=replace(self.token(token).turn, **changes))

    def save(self, *records: _Record) -> None:
        """Add records of one kind, or replace those that have their ids."""
        if records:
            field = _FIELD_OF[type(records[0])]
            merged = getattr(self.encounter, field) | {record.id: record for record in records}
            self.state = replace(self.encounter, **{field: dict(sorted(merged.items()))})

    def delete(self, *records: _Record) -> None:
        """Remove the records of one kind that have these ids."""
        if records:
            field, gone = _FIELD_OF[type(records[0])], {record.id for record in records}
            kept = {k: v for k, v in getattr(self.encounter, field).items() if k not in gone}
            self.state = replace(self.encounter, **{field: kept})

    def new_id(self) -> int:
        if not self._last_id:
            self._last_id = max(self.version * _IDS_PER_CHANGE, _highest_id(self.state))
        self._last_id += 1
        return self._last_id

    def emit(self, event: Event, *about: Subject) -> None:
        """Record an event, for DMs only unless the table sees all that it and `about` name."""
        self._record(event, [*subjects_of(event), *about])

    def tell(
        self,
        text: str,
        *about: Subject,
        pings: Iterable[int] = (),
        shows_map: bool = False,
        squares: Iterable[Square] = (),
    ) -> None:
        """Say a line to whoever sees all that it is `about`. Its map is cropped to `squares`."""
        self._record(_note(text, about, pings, shows_map, squares), about)

    def tell_dm(self, text: str, *about: Subject) -> None:
        """Say a line that is never for the table."""
        self.events.append(replace(_note(text, about), secret=True))

    def tell_from_view(self, text: str, *about: Subject) -> None:
        """Say a line that may draw on anything the actor knows, such as the text of a refusal."""
        if self.is_dm:
            self.tell_dm(text, *about)
        else:
            self.tell(text, *about)

    def _record(self, event: Event, subjects: Sequence[Subject]) -> None:
        is_preparing = self.is_dm and not self.encounter.header.shown
        is_public = not is_preparing and self.table_sees(*subjects)
        self.events.append(event if is_public else replace(event, secret=True))

    def tell_of_each(self, tokens: Iterable[Creature], one: str, several: str) -> None:
        """One line, `Names one` or `Names several`, for those seen, and one for the rest."""
        for some in self.by_audience(tokens):
            self.tell(with_verb((token.name for token in some), one, several), *some)

    def by_audience(self, tokens: Iterable[Creature]) -> list[list[Token]]:
        """Those that the table sees, then the rest, since one line cannot tell of both."""
        seen: list[Token] = []
        unseen: list[Token] = []
        for token in tokens:
            (seen if self.is_seen(token) else unseen).append(self.token(token))
        return [some for some in (seen, unseen) if some]

    def fork(self) -> "Play":
        """A copy to try something on. `adopt` keeps what was done to it."""
        trial = copy.copy(self)
        trial.events = list(self.events)
        return trial

    def adopt(self, trial: "Play") -> None:
        vars(self).update(vars(trial.fork()))

    def fork_unseen(self) -> "Play":
        """A copy to plan on, in which no change shows the party anything new."""
        trial = self.fork()
        trial._views = copy.copy(self.views)
        trial._views.is_supposed = True
        return trial

    def look_afresh(self) -> None:
        """After adopting a `fork_unseen`, let the party see what it changed."""
        self._views = self.views.afresh()

    def supposing(self, token: Creature, place: Position) -> "Play":
        """A copy to plan on, with a token put elsewhere. The party sees nothing new from it."""
        trial = self.fork_unseen()
        for each in self.riding_party(token):
            elevation = each.elevation + place.z - token.elevation
            x, y = each.at.x + place.x - token.at.x, each.at.y + place.y - token.at.y
            trial.update_token(each, at=Square(x, y), elevation=elevation)
        return trial

    @contextmanager
    def next_action(self, actor: Actor) -> Iterator[None]:
        """Treat what is done inside as a separate action by `actor`, stored with this one."""
        outer = self.actor, self.before, self.views_before
        self.actor, self.before, self.views_before = actor, self.state, self.views
        try:
            yield
        finally:
            self.actor, self.before, self.views_before = outer

    def explore(self, squares: Mask) -> None:
        """The party has seen those squares as they are now."""
        encounter = self.encounter
        unseen = (m for m in encounter.marks.values() if m.kind == "stairs" and not m.seen)
        found = [m for m in unseen if any(squares[y, x] for x, y in (m.at, m.to or m.at))]
        self.save(*(replace(mark, seen=True) for mark in found))
        if (seen := fog.having_seen(encounter, squares)) != encounter.fog:
            self.update(fog=seen, memory=encounter.memory if seen.outdated else None)
            self.revealed |= seen.explored != encounter.fog.explored


def _note(
    text: str,
    about: Sequence[Subject],
    pings: Iterable[int] = (),
    shows_map: bool = False,
    squares: Iterable[Square] = (),
) -> Note:
    tokens = dict.fromkeys(key for key in map(token_named, about) if key is not None)
    return Note(
        text=text,
        tokens=tuple(tokens),
        squares=tuple(squares),
        pings=tuple(pings),
        shows_map=shows_map,
    )


def _highest_id(state: Encounter | None) -> int:
    if state is None:
        return 0
    return max(
        [0, *state.tokens, *state.doors, *state.zones, *state.rulings, *state.attacks, *state.marks]
    )
