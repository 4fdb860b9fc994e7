"""Decides the one large line, and the note under it: what the player most needs to know now."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum

from cardsight.engine.cards import Unseen
from cardsight.engine.hint import Hint, Outlook
from cardsight.engine.moves import HOME, WASTE, Move, source_of, turns_up
from cardsight.engine.review import Verdict
from cardsight.gui.settings import Settings
from cardsight.gui.state import Mode, Snapshot, State
from cardsight.gui.wording import chance_words, clock_words, counted, score_words, sentence, stock_words
from cardsight.vision.follow import Status

_PRIVATE = "Everything happens on this computer: no picture ever leaves it."


class Tone(StrEnum):
    """Each has a sign of its own as well as a colour."""

    CALM = "calm"
    HINT = "hint"
    WON = "won"
    DOUBT = "doubt"
    ALARM = "alarm"
    PAUSE = "pause"
    OVER = "over"


@dataclass(frozen=True)
class Headline:
    title: str = ""
    detail: str = ""
    tone: Tone = Tone.CALM
    offers: tuple[str, ...] = ()  # the commands that get a button beside it
    move: Move | None = None  # to be drawn on the cards
    turn_up: int | None = None  # the column whose card is to be turned up

    @property
    def marks(self) -> tuple[Move | None, int | None]:
        return self.move, self.turn_up

    @property
    def spoken(self) -> str:
        """Passing states are not worth the interruption."""
        passing = self.tone is Tone.CALM or (self.tone is Tone.DOUBT and not self.move)
        return "" if passing else f"{sentence(self.title)} {self.detail}".strip()


def headline(state: State, hint: Hint | None, verdict: Verdict | None, show: bool, can_ask: bool) -> Headline:
    """`hint` and `verdict` are for `state.trusted`. `show` is whether the player wants to see the move."""
    game = state.game
    if state.trouble:
        return Headline("The table cannot be followed", state.trouble, Tone.ALARM, ("camera", "open"))
    if state.mode is Mode.IDLE:
        return Headline(state.message or "Welcome to Cardsight", "Choose a camera, open a file, or watch the demo.")
    if state.paused:
        return Headline("Paused", "The clock has stopped. Press Space to go on.", Tone.PAUSE, ("pause",))
    if game is None:
        return _waiting(state)
    if game.over and state.mode is not Mode.TRIAL:
        if state.mode is Mode.SCREEN:
            return _result(game, "", ("review", "new"))
        return _result(game, "" if state.ended else "Deal again when you are ready.", ("review",))
    if state.illegal:
        detail = sentence(state.message.removeprefix("Illegal move: "))
        return Headline("That move is not allowed", detail, Tone.ALARM, ("keep",))
    if state.status is Status.OUT_OF_STEP:
        detail = state.message or "The cards do not match the game so far."
        return Headline("Lost track of the table", detail, Tone.ALARM, ("adopt",))
    if state.status is not Status.FOLLOWING and (state.photo or state.ended):
        return Headline("The table is unclear", state.message, Tone.DOUBT, ("adopt",))
    if state.status is not Status.FOLLOWING:
        return Headline("Checking the table…", state.message or "Keep your hands clear for a moment.", Tone.DOUBT)
    advice = _advice(state, game, hint, verdict, show, can_ask)
    misfits = [] if any(step.kept for step in game.steps) else game.position.misfits()
    if misfits and not game.moves:
        return Headline("These cards do not fit", f"{sentence(misfits[0])} Click a card to correct it.", Tone.ALARM)
    if misfits and advice.tone is not Tone.CALM:
        return replace(advice, detail=f"Only if the cards are read right: {misfits[0]}.", tone=Tone.DOUBT)
    if state.photo and state.reading and state.reading.doubts and advice.tone is not Tone.CALM:
        return replace(advice, detail=f"Only if the photo is read right. {advice.detail}", tone=Tone.DOUBT)
    return advice


def take_back(game: Snapshot) -> Headline:
    """At a real table the cards are moved first, and the record follows them."""
    step = game.listed[-1]
    card = step.move.card if step.move else None
    source = source_of(step.before, card) if card else None
    if card is None or source is None:
        title = "Put the stock and the waste back as they were" if step.move else "The last step was a correction"
        return Headline(title, "", Tone.HINT, ("strike",))
    where = {HOME: "its foundation", WASTE: "the waste"}.get(source, f"column {source + 1}")
    first = "Turn the card beneath face down first. " if step.move and turns_up(step.before, step.move) else ""
    detail = f"{first}The score follows as soon as it lies there."
    return Headline(f"Put the {card.name} back on {where}", detail, Tone.HINT, ("strike",), Move(card, source))


def note(state: State, settings: Settings) -> tuple[str, Tone]:
    """The quieter line: the first of these that has anything to say."""
    game, reading = state.game, state.reading
    doubts = [doubt.text for doubt in reading.doubts] if reading and state.photo and game else []
    unsure = f"The score may be off: {game.doubts[0]}." if game and game.doubts else ""
    usual = {
        Mode.IDLE: _PRIVATE,
        Mode.TABLE: "If a card is read wrongly, click it on the small board." if game and not game.over else _PRIVATE,
        Mode.SCREEN: stock_words(game.position, game.rules) if game and not state.paused else _PRIVATE,
        Mode.TRIAL: "You are trying a line. Nothing is revealed or saved; press T to come back.",
    }
    lines = (
        (state.unsaved, Tone.ALARM),
        (" ".join(doubts[:2]), Tone.DOUBT),
        (state.message if state.trusted and not state.trusted.over else "", Tone.DOUBT),
        (state.tip if settings.coach and not state.trouble else "", Tone.DOUBT),
        (" ".join(state.assumed) if game and not game.steps else "", Tone.CALM),
        (unsure if state.mode is Mode.TABLE else "", Tone.DOUBT),
    )
    return next((line for line in lines if line[0]), (usual[state.mode], Tone.CALM))


def _waiting(state: State) -> Headline:
    doubts = [doubt.text for doubt in state.reading.doubts] if state.reading and state.reading.detections else []
    why = state.message or next(iter(doubts), "")
    if state.ended:
        offers = ("open", "adopt") if state.reading and state.reading.layout else ("open",)
        return Headline("No game was found", why or "No cards of a Klondike layout can be seen.", Tone.DOUBT, offers)
    if state.reading is None:
        return Headline("Starting…", "Looking at the table for the first time.")
    return Headline("Deal when you are ready", why or "Lay out the seven columns in view, then lift your hands away.")


def _result(game: Snapshot, more: str, offers: tuple[str, ...]) -> Headline:
    won = game.position.won
    parts = [
        "" if won else f"{counted(game.position.cards_home, 'card')} home",
        "" if game.rules.scoring == "none" else f"score {score_words(game.score, game.rules)}",
        counted(game.moves, "move") + (f" in {clock_words(game.seconds)}" if game.seconds else ""),
    ]
    detail = f"{sentence(', '.join(filter(None, parts)))} {more}".strip()
    return Headline("You have won!" if won else "The game is over", detail, Tone.WON if won else Tone.OVER, offers)


def _advice(
    state: State, game: Snapshot, hint: Hint | None, verdict: Verdict | None, show: bool, can_ask: bool
) -> Headline:
    trial, position = state.mode is Mode.TRIAL, game.position
    back = ("trial",) * trial
    due = next((index for index, column in enumerate(position.columns) if column.awaits_turn_up), None)
    if trial and (due is not None or any(isinstance(slot, Unseen) for slot in position.waste[-1:])):
        detail = "The next card has not been seen, so it stays hidden. Undo, or come back to the game."
        return Headline("This line shows a new card", detail, Tone.DOUBT, back)
    if verdict and verdict.costly and verdict.better and verdict.chance is not None:
        fall = f"from {chance_words(verdict.chance)} to {chance_words(verdict.chance - verdict.cost)}"
        if not show:
            detail = f"The chance of winning fell {fall}. Better: {verdict.better.words}."
            return Headline("That move was costly", detail, Tone.ALARM, ("undo", *back))
    if hint is None:
        return Headline("Thinking…" if show else "Your move", offers=back)
    if hint.outlook is Outlook.DECIDED:
        if show:
            return Headline(hint.action, hint.reason, Tone.WON, ("finish", *back), hint.move)
        return Headline("The game is decided", "Every card can go home from here.", Tone.WON, ("finish", *back))
    if hint.outlook is Outlook.BLOCKED or (hint.outlook is Outlook.LOST and show and not hint.move):
        return Headline(hint.action, hint.reason, Tone.OVER, back or ("review", "undo", "new"))
    if show or due is not None:
        return Headline(hint.action, hint.reason, Tone.WON if position.won else Tone.HINT, back, hint.move, due)
    return Headline("Your move", "Press H for a hint." if can_ask else "", offers=back)
