"""Decides which token a command means when its `token` option may be left out."""

from collections.abc import Collection, Sequence

from bot.game.errors import RefusedError
from bot.game.matching import match_key
from bot.game.parsing.sides import means_everyone
from bot.game.parsing.tokens import (
    exactly,
    find_place,
    find_token,
    find_tokens,
    matching,
    without_preposition,
)
from bot.game.permissions.tokens import (
    check_runs,
    hidden_from_its_player,
    hidden_notice,
    may_run,
    mine_among,
)
from bot.game.phrases import listed
from bot.game.play import Play
from bot.game.state.encounter import Token
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY


class WhichTokenError(RefusedError):
    """The command named no token, and the caller has several that it could mean."""

    def __init__(self, tokens: Sequence[Token], option: str = "token") -> None:
        super().__init__("Which token?")
        self.tokens = tokens
        self.option = option  # the one that would have named it


def handover_hint(view: Known) -> str:
    """Returns advice for a player with no token, whose character may be on the map unowned."""
    names = [t.name for t in view.tokens.values() if t.side == PARTY and t.owner is None]
    if not names:
        return ""
    return f" If you play {listed(names, 'or', 4)}, a DM hands it over with /token edit owner."


def usual_token(play: Play, among: Collection[Token] | None = None, option: str = "token") -> Token:
    """Returns the caller's token whose turn it is, or else their only one, or else asks which."""
    view = play.view
    mine = mine_among(play, view.tokens.values() if among is None else among)
    if not mine and among is not None and any(may_run(play, t) for t in view.tokens.values()):
        raise RefusedError("That is your own token. Name another one.")
    if not mine:
        raise RefusedError(
            hidden_notice(play)
            or "You have no token on this map. Put one down, as in /place name:Hero at:C3."
            + handover_hint(view)
        )
    ridden = {token.mount for token in mine}
    mine = [token for token in mine if token.id not in ridden]
    mine = [t for t in mine if t.id in view.up] or [t for t in mine if not t.has("dead")] or mine
    if len(mine) > 1:  # a familiar gives way to the token whose turn it shares
        keys = {token.id for token in mine}
        mine = [token for token in mine if view.leaders.get(token.id) not in keys]
    if len(mine) > 1:
        raise WhichTokenError(mine, option)
    return mine[0]


def _check_not_hidden(play: Play, text: str | None) -> None:
    """Refuse a name that means only the caller's own hidden token, and say why."""
    hidden = hidden_from_its_player(play)
    if text and matching(hidden, text) and not matching(play.view.tokens.values(), text):
        raise RefusedError(hidden_notice(play))


def means_me(play: Play, text: str) -> bool:
    """Returns whether `text` is a word such as "me", and no token's name."""
    is_me = match_key(text) in ("me", "myself", "self", "mine", "mytoken", "mycharacter")
    return is_me and not exactly(play.view.tokens.values(), text)


def any_place(play: Play, text: str) -> Square | Token:
    """Returns the square or the token that `text` names, which may be "me"."""
    is_me = means_me(play, without_preposition(text))
    return usual_token(play) if is_me else find_place(play.view, text)


def any_token(play: Play, text: str | None) -> Token:
    if text is None or means_me(play, text):
        return usual_token(play)
    _check_not_hidden(play, text)
    return find_token(play.view, text)


def any_tokens(play: Play, text: str | None) -> list[Token]:
    if text is None or means_me(play, text):
        return [usual_token(play)]
    _check_not_hidden(play, text)
    return find_tokens(play.view, text)


def own_token(play: Play, text: str | None) -> Token:
    return check_runs(play, any_token(play, text))


def own_tokens(play: Play, text: str | None) -> list[Token]:
    """Returns the tokens named, which the caller must run. `all` is all of the caller's own."""
    if text and means_everyone(text) and not exactly(play.view.tokens.values(), text):
        return mine_among(play, play.view.tokens.values()) or [usual_token(play)]
    return [check_runs(play, token) for token in any_tokens(play, text)]
