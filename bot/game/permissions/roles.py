"""Checking a user against a row of the permissions table."""

from collections.abc import Mapping

from bot.game.errors import RefusedError
from bot.game.permissions.table import PERMISSIONS, Role
from bot.game.phrases import listed
from bot.game.play import AVRAE, CLOCK, Play


def check_permission(play: Play, name: str, arguments: Mapping[str, object]) -> None:
    """Refuse unless the actor may run that command or button, with those arguments."""
    permission = PERMISSIONS[name]
    role, action = permission.role, permission.action
    if role is Role.CLOCK and play.actor != CLOCK:
        raise RefusedError("Only the bot's clock does that.")
    if role is Role.AVRAE and play.actor != AVRAE:
        raise RefusedError("Only a message of Avrae's does that.")
    if role is Role.DM or (role is Role.DM_IF_RUNNING and play.running):
        require_dm(play, action)
    if role is Role.DM_IF_CHANGING and any(value is not None for value in arguments.values()):
        require_dm(play, action)
    # A manager may rescue even an encounter that is not shown yet.
    if role is Role.DM_OR_MANAGER and not (play.running and play.actor.manages_channel):
        require_dm(play, action)
    if not play.is_open or play.is_dm:
        return
    if role in (Role.MEMBER, Role.PLAYER):
        _require_invitation(play)
    if role is Role.PLAYER:
        _require_player(play, action)
    for (option, value), dm_action in permission.dm_only.items():
        if arguments.get(option) == value:
            require_dm(play, dm_action)


def require_dm(play: Play, action: str) -> None:
    """Refuse anyone but a DM of the running encounter. `action` completes "Only a DM can ..."."""
    if play.actor.id not in play.encounter.header.dms:
        raise RefusedError(f"Only a DM can {action}. {_ask_a_dm(play)}")


def has_token(play: Play, user: int) -> bool:
    """Whether the user owns or has borrowed a token, even one that a DM has hidden."""
    tokens, keeper = play.encounter.tokens.values(), play.views.players.keeper
    return any(user in (token.owner, keeper(token)) for token in tokens if token.owner is not None)


def is_invited(play: Play, user: int) -> bool:
    """Whether the `join` setting lets the user do more than look."""
    encounter = play.encounter
    anyone_may_join = encounter.settings.join == "anyone"
    return anyone_may_join or user in encounter.header.dms or has_token(play, user)


def _require_invitation(play: Play) -> None:
    if not is_invited(play, play.actor.id):
        raise RefusedError(
            "This game is by invitation, so you can only look (/map, /log) until a DM gives you a "
            f"token. {_ask_a_dm(play)}"
        )


def _require_player(play: Play, action: str) -> None:
    if play.encounter.settings.control != "anyone" and not has_token(play, play.actor.id):
        raise RefusedError(
            f"Only a player or a DM can {action}, and you have no token here. Put one down, as in "
            "/place name:Hero at:C3."
        )


def _ask_a_dm(play: Play) -> str:
    dms = listed((f"<@{dm}>" for dm in play.encounter.header.dms), "or")
    return f"Ask {dms}." if dms else "A channel's manager can name one with /encounter dm."
