"""The buttons and the menu on a message that says who is up."""

from collections.abc import Iterable, Sequence

from bot.game.move.nearby import nearest_creatures
from bot.game.state.encounter import Token
from bot.game.state.offer import Offer
from bot.game.visibility.known import Known
from bot.rules.grid.square import format_feet
from bot.rules.reach import within_reach
from bot.views.reply import Button, Choice, Menu

CATCH_UP = Button("Catch up", Offer("catch-up"))
_MOST_ENEMIES = 5


def end_turn_button(tokens: Iterable[Token]) -> Button:
    """Make a button that ends these tokens' current turns, and no later ones."""
    turns = [[token.id, token.turn_number] for token in tokens]
    return Button("End turn", Offer("end-turn", {"turns": turns}))


def turn_buttons(tokens: Sequence[Token]) -> list[Button]:
    """Make the row of buttons for the tokens that are up."""
    pad = Offer("open-pad", {"tokens": [token.id for token in tokens]})
    return [Button("Move", pad, "primary"), end_turn_button(tokens), CATCH_UP]


def destination_menu(table: Known) -> Menu | None:
    """Offer whoever is up a move next to each of the nearest enemies, or away from the nearest.

    The menu is public, so `table` is the players' view. No route is planned until one is chosen.
    """
    up = table.tokens_up
    nearest = nearest_creatures(table, up) if up else []
    ridden = {token.mount for token in table.tokens.values()}  # a rider stands for its mount
    enemies = [(t, feet) for t, feet in nearest if up[0].is_enemy(t) and t.id not in ridden]
    if not enemies:
        return None

    def offer(enemy: Token, *, away: bool) -> Offer:
        tokens = [token.id for token in up]
        return Offer("preview-destination", {"tokens": tokens, "target": enemy.id, "away": away})

    choices = [
        Choice(
            f"Next to {enemy.name}",
            offer(enemy, away=False),
            f"{enemy.label} is at {enemy.at}, {format_feet(feet)} away",
        )
        for enemy, feet in enemies[:_MOST_ENEMIES]
        if not all(within_reach(table.scene, token, enemy) for token in up)
    ]
    closest = enemies[0][0]
    away = Choice(f"Away from {closest.name}", offer(closest, away=True), "As far as you can go")
    return Menu("Move to… (shows a preview first)", [*choices, away])
