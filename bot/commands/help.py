"""/help: the next three things to type."""

from collections.abc import Iterable, Iterator
from itertools import islice

from msgspec.structs import replace

from bot.commands.core.context import Context
from bot.commands.core.layout import messages
from bot.commands.core.registry import command
from bot.game.parsing.default_token import handover_hint
from bot.game.permissions.tokens import hidden_notice, is_own, mine_among
from bot.game.phrases import listed, with_verb
from bot.game.play import Play
from bot.game.state.encounter import ORDERED, Token
from bot.game.turns.order import is_its_turn
from bot.game.visibility.known import Known
from bot.rules.grid.square import Square
from bot.rules.model.creature import PARTY
from bot.rules.movement.free_space import nearest_free
from bot.rules.movement.speed import speeds_here
from bot.views.markdown import escape
from bot.views.reply import Reply

_STEPS = 3

# What to type, and what that does.
Step = tuple[str, str]
Advice = tuple[str, Iterable[Step]]

_MAP: Step = ("/map private:true", "shows you the map")
_ORDER: Step = ("/turns show", "lists the order")
_RULE: Step = ("/rule topic:opportunity attacks", "explains that rule, or any other")


@command("help")
async def show_help(ctx: Context) -> Reply:
    """The next three things to type, in private."""

    def answer(play: Play) -> Reply:
        state, steps = _advice(play)
        lines = [f"- `{typed}` {escape(does)}." for typed, does in islice(steps, _STEPS)]
        return Reply(messages([escape(state), *lines], private=True))

    return await ctx.read(answer)


def _advice(play: Play) -> Advice:
    if not play.running:
        undo = [("/undo", "brings back the one that ended")] if play.is_dm else []
        return "No encounter is running here.", [
            *undo,
            ("/encounter start", "begins one with you as its DM; map: takes your own map"),
            ("/place name:Aria at:C3", "puts a token down, on a blank map if need be"),
            ("/move to:G7", "moves it, and counts the feet"),
        ]
    if not play.is_open:
        return "The DM is still preparing this encounter. Once it is shown:", [
            _MAP,
            ("/place", "puts your token down: give a name and a square"),
            ("/move", "moves it to the square that you give"),
        ]
    return _for_a_dm(play) if play.is_dm else _for_a_player(play)


def _for_a_dm(play: Play) -> Advice:
    encounter, view = play.encounter, play.view
    monster = f"/place name:Goblin at:{_free_square(view)}"
    if not encounter.header.shown:
        regrid = "; /encounter grid corrects its grid" if view.artwork else ""
        return "You are the DM, and only DMs see this map so far.", [
            ("/map", f"shows it to you{regrid}"),
            (monster, "adds an SRD monster; hidden:true keeps it secret"),
            ("/encounter show", "shows the table"),
        ]
    state = f"You are the DM.{_who_is_up(view)}"
    if waiting := len(encounter.rulings):
        state += (
            " 1 request waits for you." if waiting == 1 else f" {waiting} requests wait for you."
        )
    return state, _dm_steps(play, monster)


def _dm_steps(play: Play, monster: str) -> Iterator[Step]:
    view = play.view
    living = [t for t in view.tokens.values() if not t.has("dead") and t.id not in view.unseen]
    mine = [token for token in living if is_own(play, token) and is_its_turn(play, token)]
    if play.encounter.rulings:
        yield "/rulings", "lists the requests, each with Allow and Deny"
    if not view.tokens:
        yield monster, "adds an SRD monster; players /place their own tokens"
        yield f"/terrain kind:difficult area:{_free_square(view)}", "paints the ground, or walls"
    if view.mode in ORDERED and mine:
        yield from islice(_turn_steps(play, mine[0], named=True), 1)
        names = ",".join(token.label for token in mine[:_STEPS])
        yield f"/endturn token:{names}", "passes the turn on; /moves moves several at once"
    elif view.up:
        yield "/turns next", "ends the turn for whoever is up"
    elif view.mode == "explore":
        yield from _marching(view)
    if view.mode not in ORDERED:
        yield "/turns start mode:initiative", "rolls initiative, and pings each player in turn"
        if mine:
            yield from islice(_turn_steps(play, mine[0], named=True), 1)
    if hidden := [token for token in view.tokens.values() if token.hidden]:
        yield f"/reveal what:{hidden[0].label}", f"shows the table {hidden[0].name}"
    yield "/map private:true", "shows you everything, secrets too"
    yield "/undo", "takes back the latest change; /fix corrects one token"
    yield _RULE


def _for_a_player(play: Play) -> Advice:
    view = play.view
    tokens = mine_among(play, view.tokens.values())
    living = [token for token in tokens if not token.has("dead")]
    if play.actor.id in view.absences:
        return "You are away.", [("/back", "takes your tokens back"), _MAP, ("/log", "catches up")]
    if not living and (notice := hidden_notice(play)):
        return notice, [_MAP, ("/log", "catches up")]
    if not living:
        nobody = f"You have no token here yet.{handover_hint(view)}"
        state = f"{tokens[0].name} is dead." if tokens else nobody
        placing = f"/place name:Hero at:{_free_square(view)}"
        return state, [
            _MAP,
            (placing, "puts your token down: use its own name, and any free square"),
            ("/move", "then moves it to the square that you give"),
        ]
    ready = [token for token in living if is_its_turn(play, token)]
    state = f"You run {listed((token.name for token in living), most=4)}.{_who_is_up(view)}"
    if any(ruling.asker == play.actor.id for ruling in play.encounter.rulings.values()):
        state += " Your request waits for the DM."
    if not ready:
        named = f" token:{living[0].name}" if len(living) > 1 else ""
        return state, [
            _ORDER,
            (f"/range{named}", "shows where you could go, to plan ahead"),
            ("/away", "has your turns skipped; to: lends your tokens instead"),
        ]
    return state, _turn_steps(play, ready[0], named=len(living) > 1)


def _turn_steps(play: Play, token: Token, *, named: bool) -> Iterator[Step]:
    view = play.view
    whose = f" token:{token.name}" if named else ""
    mover = view.scene.carrier(token)
    if any(speeds_here(view.scene, mover).values()):
        verb = "stands up and moves" if mover.has("prone") else "moves"
        does = f"{verb} {token.name}: give any square"
        yield f"/move to:{_free_square(view, view.tokens[mover.id])}{whose}", does
        yield f"/range{whose}", "shows every square in range"
    else:
        yield f"/token info token:{token.name}", "shows why its Speed is 0"
        if token.has("grappled"):
            yield f"/release target:{token.name}", "ends the grapple, once it has escaped"
        else:
            yield "/condition remove", "takes off a condition that has ended"
    if view.mode == "explore":
        yield from _marching(view)
    yield f"/endturn{whose}", "ends the turn, as end:true on /move does"


def _marching(view: Known) -> Iterator[Step]:
    if party := [t for t in view.tokens.values() if t.side == PARTY and t.id not in view.unseen]:
        yield f"/move to:{_free_square(view, party[0])} token:party", "moves the whole party"


def _who_is_up(view: Known) -> str:
    if view.up:
        return f" Round {view.round}: {with_verb((t.name for t in view.tokens_up), most=4)} up."
    return " The party is exploring." if view.mode == "explore" else ""


def _free_square(view: Known, mover: Token | None = None) -> Square:
    """Return a square for an example: beside the mover, or else by the party or mid-map."""
    party = [token for token in view.tokens.values() if token.side == PARTY]
    middle = Square(view.ground.width // 2, view.ground.height // 2)
    stand_in = mover or Token(id=0, name="", at=party[0].at if party else middle)
    free = nearest_free(view.scene, replace(stand_in, id=0), stand_in.at, stand_in.at)
    return free[0] if free else stand_in.at
