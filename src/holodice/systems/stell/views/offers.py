"""What a character, and the GM, can do now. The commands themselves say what is allowed."""

from msgspec.structs import replace

from holodice.engine.commands.actions import ALL
from holodice.engine.commands.groups import together
from holodice.engine.state.characters import ALLY, FOE, Side
from holodice.engine.views.offers import allowed, field, offer, offered
from holodice.engine.views.shapes import Choice, Field, Offer, Style
from holodice.systems.stell import wording
from holodice.systems.stell.commands.actions import Attack, Check, Contest, Declaring, Defend, Heal, Slice
from holodice.systems.stell.commands.choices import thrown_by
from holodice.systems.stell.commands.directing import Call, Damage, Rest, Volley
from holodice.systems.stell.commands.paste import Paste
from holodice.systems.stell.rules import traits
from holodice.systems.stell.rules.game import Game, StellViewer
from holodice.systems.stell.rules.rounds import MOB
from holodice.systems.stell.rules.sheet import MINION, Sheet


def roll_fields(viewer: StellViewer, sheet: Sheet, command: type[Declaring]) -> list[Field]:
    rules, free = viewer.state.rules, traits.free_traits(sheet)
    asks = []
    if free:
        choices = [
            Choice(t.name, f"{t.name} {traits.bonus(rules, t.kind):+}", wording.trait_cost(rules, t.kind))
            for t in free
        ]
        asks.append(field(command, "trait", "Traits", choices))
    if balanced := [trait.name for trait in free if trait.kind == "balanced"]:
        costs = [
            Choice(strain, wording.strain_cost(rules, strain)) for strain in traits.open_strains(viewer.state)
        ]
        asks.append(field(command, "strain", "Strain", costs, required=True, needs=balanced))
    return [
        *asks,
        field(command, "rolled", "Die rolled in game"),
        field(command, "say", "Describe it", extra=viewer.gm),
        field(command, "mod", "Modifier", extra=True),
    ]


def _rolling(viewer: StellViewer, command: Declaring, *first: Field) -> list[Offer]:
    ask = [*first, *roll_fields(viewer, command.who, type(command))]
    return offered(viewer, command.verb().capitalize(), command, ask, command.help(viewer.state.rules))


def _people(viewer: StellViewer, sheets: list[Sheet], extra: bool = False) -> list[Choice]:
    choices = viewer.shared(_everyone, extra)
    return [choices[c.id] for c in sheets]


def _everyone(viewer: StellViewer, extra: bool) -> dict[int, Choice]:
    return {
        c.id: Choice(c.name, hint=f"{c.hp} hp" if viewer.knows(c) else c.health, extra=extra)
        for c in viewer.cast()
    }


def _busy(viewer: StellViewer, sheet: Sheet) -> bool:
    """An open roll comes first if acting would give up a choice in it, or settling it could fell somebody."""
    state = viewer.state
    return bool(state.awaited(sheet)) or any(
        sheet.id in roll.deciders(state)
        or (viewer.gm and (throw.strains or roll.stakes(state, roll.outcome())[1]))
        for roll, throw in thrown_by(viewer, sheet)
    )


def actions(viewer: StellViewer, sheet: Sheet) -> list[Offer]:
    if sheet.kind == MINION:
        own = _attack(viewer, sheet) if sheet.side is ALLY else _volley(viewer) if sheet.side is FOE else []
        return [] if sheet.down else own + _damage(viewer, sheet)
    if _busy(viewer, sheet):
        return _damage(viewer, sheet)
    passing = viewer.state.round > 0  # The button for an action passes the turn too.
    made = _attack(viewer, sheet)
    if hurt := _patients(viewer, sheet):
        made += _rolling(
            viewer, Heal(sheet, hurt[0], pass_=passing), field(Heal, "target", choices=_people(viewer, hurt))
        )
    made += _rolling(viewer, Slice(sheet, pass_=passing)) + _check(viewer, sheet)
    if viewer.gm and not sheet.run_by_gm:
        made += _rolling(viewer, Defend(sheet)) + _calls(viewer, sheet, hurt)
    return made + _damage(viewer, sheet)


def _check(viewer: StellViewer, sheet: Sheet) -> list[Offer]:
    made = _rolling(viewer, Check(sheet))
    for check in made if viewer.gm else ():
        check.fields += [field(Check, "needs", "Needs", extra=True), field(Check, "secret", extra=True)]
    if viewer.gm and (rivals := [c for c in viewer.cast() if allowed(viewer, Contest(sheet, c))]):
        made += _rolling(
            viewer, Contest(sheet, rivals[0]), field(Contest, "other", "Against", _people(viewer, rivals))
        )
    return made


def _damage(viewer: StellViewer, sheet: Sheet) -> list[Offer]:
    return offered(
        viewer,
        "Take damage",
        Damage([sheet], 1),
        [field(Damage, "amount", "Hit points", default=viewer.state.rules.damage)],
        Damage.summary(),
    )


def _attack(viewer: StellViewer, sheet: Sheet) -> list[Offer]:
    state, usual = viewer.state, viewer.targets(sheet, sheet.target)
    listed = {sheet.id, *(foe.id for foe in usual)}
    others = [c for c in viewer.cast() if c.id not in listed and not c.down]
    if not (usual or others) or not (state.round or viewer.gm):
        return []
    targets = _people(viewer, usual) + _people(viewer, others, extra=bool(usual))
    ask = [field(Attack, "target", choices=targets), *roll_fields(viewer, sheet, Attack)]
    ask.append(field(Attack, "against", "Defender's die", extra=True))
    if len(targets) > 1 and sheet.kind != MINION:
        ask.append(field(Attack, "also", "The same die against", _people(viewer, usual + others), extra=True))
    command = Attack(sheet, (usual or others)[0], pass_=state.round > 0)
    style: Style = "primary" if usual and state.round and not sheet.acted else ""
    made = offered(viewer, "Attack", command, ask, command.caution(viewer), style)
    if usual and sheet.kind != MINION:
        target = field(Attack, "target", choices=_people(viewer, usual))
        made += together(
            viewer, sheet, target, lambda c: allowed(viewer, Attack(c, usual[0])) and not _busy(viewer, c)
        )
    return made


def _patients(viewer: StellViewer, healer: Sheet) -> list[Sheet]:
    return [c for c in viewer.shared(_hurt, healer.side) if allowed(viewer, Heal(healer, c))]


def _hurt(viewer: StellViewer, side: Side) -> list[Sheet]:
    hurt = (c for c in viewer.cast() if c.side is side and c.hp < c.max_hp and (c.is_player or not c.down))
    return sorted(hurt, key=lambda c: c.hp)


def _calls(viewer: StellViewer, sheet: Sheet, hurt: list[Sheet]) -> list[Offer]:
    ask = [field(Call, "needs", "Needs", extra=True), field(Call, "mod", "Modifier", extra=True)]
    made = offered(viewer, "Call for a check", Call([sheet]), ask) + offered(
        viewer, "Call for slicing", Call([sheet], "slice"), ask
    )
    if hurt:
        patient = field(Call, "target", choices=_people(viewer, hurt), required=True)
        made += offered(viewer, "Call for healing", Call([sheet], "heal", hurt[0]), [patient, *ask])
    return made


def _mob_is_due(state: Game) -> bool:
    return all(c.acted or not state.can_act(c) for c in state.standing(ALLY) if not c.hidden)


def _volley(viewer: StellViewer) -> list[Offer]:
    state = viewer.state
    if state.rolls or not state.round or state.volleyed:
        return []
    style: Style = "urgent" if state.turn == MOB or (_mob_is_due(state) and MOB not in state.had_turn) else ""
    return offered(viewer, "Volley", Volley(), hint=Volley.summary(), style=style)


def table_offers(viewer: StellViewer) -> list[Offer]:
    state = viewer.state
    made, party = _volley(viewer), viewer.party()
    if not state.rolls:
        made += offered(viewer, "Everyone checks", Call(party), hint="Every player is asked to roll.")
        if len(party) > 1:
            ask = [
                field(Call, "name", "Who", [c.name for c in party if allowed(viewer, Call([c]))]),
                field(Call, "needs", "Needs"),
                field(Call, "mod", "Modifier"),
            ]
            made += offered(viewer, "Call on some", Call(party), ask, "The table tallies who made it.")
            ask = [
                field(Damage, "name", "Who", [ALL, *(c.name for c in viewer.cast() if not c.down)]),
                field(Damage, "amount", "Hit points", default=state.rules.damage),
            ]
            made += offered(viewer, "Damage several", Damage(party, 1), ask, Damage.summary())
        if any(c.hp < c.max_hp for c in state.players().values()):
            made += offered(viewer, "Rest", Rest(), hint=Rest.summary())
    if state.players():
        chat = replace(field(Paste, "chat", "Game chat"), type="long")
        made.append(offer(viewer, "Paste chat", Paste(""), [chat], Paste.summary()))
    return made


def prompts(viewer: StellViewer) -> list[str]:
    is_due = viewer.gm and _mob_is_due(viewer.state) and any(each.style for each in _volley(viewer))
    return ["Every player has acted. The mob has yet to fire."] if is_due else []
