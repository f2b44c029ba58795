"""Taking a monster's form, as by Wild Shape or Polymorph, and leaving it again."""

from typing import cast

from msgspec.structs import asdict, replace

from bot.game.state.changes import TokenChanges
from bot.game.state.encounter import Form, Token


def form_of(token: Token) -> Form:
    """Return the token's statistics as they are now, at its natural size."""
    natural = replace(token, size=token.natural_size or token.size)
    return Form(**{field: getattr(natural, field) for field in Form.__struct_fields__})


def taking_a_form(token: Token, monster: str) -> TokenChanges:
    """Return the change that remembers the token's own form, as it becomes that monster.

    From one monster's form to another, the token's own form is still the first.
    """
    if token.own_form or token.monster == monster:
        return {}
    return {"own_form": form_of(token)}


def leaving_a_form(token: Token) -> TokenChanges:
    """Return the changes that give the token its own form back.

    A token that was placed as a monster has no other form, and becomes a plain Medium creature.
    """
    if not (token.own_form or token.monster):
        return {}
    fields = asdict(token.own_form or Form())
    # A spell ends whether or not there is room, so the size follows when it can.
    fields["natural_size"] = fields.pop("size")
    return cast(TokenChanges, fields | {"own_form": None})
