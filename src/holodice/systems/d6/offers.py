"""What a character, and the GM, can do now."""

from holodice.engine.accepting import ALL
from holodice.engine.groups import together
from holodice.engine.offers import field, offer
from holodice.engine.turns import acting_order
from holodice.engine.views import Choice, Field, Offer, Style
from holodice.engine.words import listed
from holodice.systems.d6 import care, pools
from holodice.systems.d6.care import Aid, Bacta, Rest, Stabilize, Wait
from holodice.systems.d6.catalog import ATTRIBUTES, MEDPAC, SKILLS, UNARMED, Item
from holodice.systems.d6.checks import FIRST_AID
from holodice.systems.d6.codes import DIE, DIFFICULTIES, code
from holodice.systems.d6.combat import DEFENSES, equipped_for, usable
from holodice.systems.d6.editing import Add
from holodice.systems.d6.fighting import Attack, Damage, Declare, first_weapon
from holodice.systems.d6.game import D6Eye, foes, living_players
from holodice.systems.d6.growth import Award, Close
from holodice.systems.d6.rolling import Call, Check, Contest
from holodice.systems.d6.sheet import DEAD, NPC, WOUNDS, Sheet

MOST_PROMPTED = 8  # Names in one prompt.
ALL_SKILLS = [Choice(name) for name in (*ATTRIBUTES, *sorted(SKILLS))]
LEVELS = [Choice(name, f"{name.capitalize()} {number}") for name, number in DIFFICULTIES.items()]


def can_act(eye: D6Eye, sheet: Sheet) -> bool:
    """An open throw comes first: settling it could fell the character, or the target."""
    busy = any(throw.who == sheet.id for roll in eye.state.rolls for throw in roll.pending())
    return not (sheet.down or busy or pools.overreach(eye, sheet))


def can_try(eye: D6Eye, sheet: Sheet, skill: str) -> bool:
    return pools.action_pool(eye, sheet, skill).pips >= DIE


def _people(sheets: list[Sheet], likely: int | None = None) -> list[Choice]:
    """Only the first few may be likely."""
    return [
        Choice(c.name, hint=WOUNDS[c.wound], extra=at >= (likely or len(sheets)))
        for at, c in enumerate(sheets)
    ]


def _guards(sheet: Sheet) -> list[str]:
    return [skill for skill in DEFENSES if skill not in sheet.defenses and equipped_for(sheet, skill)]


def _extras(eye: D6Eye, command: type[Attack | Check | Aid | Stabilize]) -> list[Field]:
    return [
        field(command, "say", "Describe it", extra=eye.gm),
        field(command, "mod", "Modifier", extra=True),
        field(command, "rolled", "Total from real dice", extra=True),
    ]


def _weapon(eye: D6Eye, sheet: Sheet, name: str, item: Item) -> Choice:
    pool = code(pools.action_pool(eye, sheet, item.skill).pips)
    return Choice(name, f"{name[0].upper()}{name[1:]} {pool}", item.effect())


def _attack(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    weapons = {**sheet.kit(), UNARMED.name: UNARMED}
    enemies = foes(eye, sheet)
    named = {sheet.id, *(foe.id for foe in enemies)}
    targets = enemies + [c for c in eye.cast() if c.id not in named and c.wound != DEAD]
    choices = [
        _weapon(eye, sheet, name, item)
        for name, item in weapons.items()
        if usable(sheet, item) and can_try(eye, sheet, item.skill)
    ]
    if not choices or not targets or not (eye.state.round or eye.gm):
        return []
    ask = [
        field(Attack, "target", choices=_people(targets, sum(not foe.down for foe in enemies))),
        field(Attack, "weapon", choices=choices, required=True),
    ]
    if eye.state.round and not sheet.held:
        if guards := _guards(sheet):
            ask.append(field(Attack, "guard", "Keep a defense ready (-1D each)", guards))
        ask.append(field(Attack, "actions", "Actions this round", extra=True))
    if blasts := [name for name, item in weapons.items() if item.blast or item.fires]:
        ask.append(field(Attack, "also", "Also in the blast", _people(targets), needs=blasts))
    ask += [field(Attack, "difficulty", choices=LEVELS, extra=True), *_extras(eye, Attack)]
    style: Style = "primary" if eye.state.round and any(not foe.down for foe in enemies) else ""
    offers = [offer(eye, "Attack", Attack, sheet, ask=ask, style=style)]
    if enemies:
        target = field(Attack, "target", choices=_people(enemies))
        offers += together(
            eye, sheet, target, lambda c: can_act(eye, c) and can_try(eye, c, first_weapon(c).skill)
        )
    return offers


def actions(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    offers = []
    if can_act(eye, sheet):
        offers += _attack(eye, sheet)
        offers += _declare(eye, sheet) + _check(eye, sheet) + _first_aid(eye, sheet)
    offers += _recovery(eye, sheet)
    if eye.gm and sheet.wound != DEAD:
        ask = [
            field(Damage, "code", "Damage", default="4D"),
            field(Damage, "type", default="physical", required=True),
        ]
        offers.append(offer(eye, "Take damage", Damage, sheet, ask=ask, hint=Damage.help()))
    return offers


def _declare(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    if not eye.state.round or (sheet.held and not eye.gm):
        return []
    least = 0 if eye.gm else sheet.declared or 0
    counts = [str(number) for number in range(least, max(pools.allowed(sheet), 4) + 1)]
    ask = [field(Declare, "actions", choices=counts, default=pools.allowed(sheet), required=True)]
    if guards := _guards(sheet):
        ask.append(field(Declare, "defense", "Defenses kept ready", guards))
    return [offer(eye, "Declare", Declare, sheet, ask=ask, hint=Declare.help())]


def _check(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    names = dict.fromkeys([*sheet.skills, *ATTRIBUTES, *sorted([*SKILLS, *sheet.custom])])
    dice = {name: pools.action_pool(eye, sheet, name).pips for name in names}
    if not (skills := [Choice(name, f"{name} {code(pips)}") for name, pips in dice.items() if pips >= DIE]):
        return []
    skill = field(Check, "skill", choices=skills)
    level = field(Check, "difficulty", choices=LEVELS, default="moderate")
    ask = [skill, level, field(Check, "secret"), field(Check, "actions", "Actions at once", extra=True)]
    offers = [offer(eye, "Check", Check, sheet, ask=[*ask, *_extras(eye, Check)])]
    if not eye.gm:
        return offers
    if sheet.is_player:
        offers.append(offer(eye, "Call for a check", Call, sheet, ask=[skill, level]))
    rivals = [c for c in eye.cast() if c is not sheet and can_act(eye, c) and can_try(eye, c, "Perception")]
    if rivals:
        response = field(Contest, "response", "Their skill", ALL_SKILLS, "Perception", required=True)
        ask = [skill, field(Contest, "other", "Against", _people(rivals)), response, field(Contest, "secret")]
        offers.append(offer(eye, "Contest", Contest, sheet, ask=ask, hint=Contest.help()))
    return offers


def _first_aid(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    if not can_try(eye, sheet, FIRST_AID):
        return []
    packed = bool(sheet.carried(MEDPAC))
    cast = sorted(eye.cast(), key=lambda c: (c.is_player != sheet.is_player, -c.wound))
    offers = []
    if dying := [c for c in cast if c.dying]:
        ask = [field(Stabilize, "target", "Who", _people(dying)), *_extras(eye, Stabilize)]
        style: Style = "urgent" if dying[0].is_player == sheet.is_player else ""
        offers.append(offer(eye, "Stabilize", Stabilize, sheet, ask=ask, hint=Stabilize.help(), style=style))
    hurt = [c for c in cast if not care.past_care(c, stun_counts=True)]
    if patients := [c for c in hurt if not care.second_try(eye, c, packed)]:
        ask = [field(Aid, "target", "Who", _people(patients))]
        if packed:
            ask.append(field(Aid, "medpac", "Use a medpac", default="yes"))
        ask += [field(Aid, "difficulty", choices=LEVELS, extra=True), *_extras(eye, Aid)]
        offers.append(offer(eye, "First aid", Aid, sheet, ask=ask, hint=Aid.help()))
    return offers


def _recovery(eye: D6Eye, sheet: Sheet) -> list[Offer]:
    if eye.state.round:
        return []
    offers = []
    if not care.past_care(sheet) and sheet.care != "bacta":
        if sheet.care != "rest" or sheet.active:
            offers.append(offer(eye, "Rest", Rest, sheet, hint=Rest.help()))
        if not sheet.down and not (sheet.care and sheet.active):
            offers.append(
                offer(eye, "Heal while active", Rest, sheet, with_={"active": "yes"}, hint="-1D on the roll.")
            )
        if eye.gm:
            offers.append(
                offer(eye, "Staffed bacta tank", Bacta, sheet, with_={"staff": "yes"}, hint=Bacta.help())
            )
    patients = [c for c in eye.cast() if c is not sheet and c.care != "bacta" and not care.past_care(c)]
    if patients and care.runs_bacta(sheet):
        ask = [field(Bacta, "name", "Who", _people(patients))]
        offers.append(offer(eye, "Run a bacta tank", Bacta, with_={"by": sheet}, ask=ask, hint=Bacta.help()))
    return offers


def table_offers(eye: D6Eye) -> list[Offer]:
    state = eye.state
    players = living_players(eye)
    offers = []
    if any(not c.down for c in players):
        ask = [
            field(Call, "skill", choices=ALL_SKILLS),
            field(Call, "difficulty", choices=LEVELS, default="moderate"),
        ]
        offers.append(offer(eye, "Everyone checks", Call, ALL, ask=ask, hint=Call.help()))
    if not (state.round or state.rolls or care.cannot_wait(eye)):
        ask = [field(Wait, "amount", "How long", default=1), field(Wait, "unit", default="days")]
        offers.append(offer(eye, "Let time pass", Wait, ask=ask, hint=Wait.help()))
    if players and not state.round:
        names = [Choice(ALL, "Everyone"), *(Choice(c.name) for c in players)]
        ask = [
            field(Award, "name", "To", names),
            field(Award, "points", default=1),
            field(Award, "for", "Reason"),
        ]
        offers.append(offer(eye, "Award points", Award, ask=ask))
        ask = [field(Close, "points", "Points each", default=5), field(Close, "title")]
        offers.append(offer(eye, "Close the adventure", Close, ask=ask, hint=Close.help()))
    return offers


def recruits(eye: D6Eye) -> list[Offer]:
    name, species = field(Add, "name"), field(Add, "species")
    npc = [name, field(Add, "count", "How many"), species, field(Add, "hidden")]
    return [
        offer(eye, "Add a player", Add, ask=[name, species]),
        offer(eye, "Add an NPC", Add, with_={"kind": NPC}, ask=npc),
    ]


def prompts(eye: D6Eye) -> list[str]:
    state, cast = eye.state, eye.cast()
    found = []
    if dying := [c.name for c in cast if c.dying and c.is_player]:
        found.append(f"Dying: {listed(dying)}. First aid or stabilizing stops the death rolls.")
    if state.round and not any(c.held for c in cast if eye.knows(c)):
        slowest_first = (c for c in reversed(acting_order(eye)) if eye.sees(c) and not c.down)
        if names := [c.name for c in slowest_first if c.declared is None]:
            if len(names) > MOST_PROMPTED:
                names = [*names[:MOST_PROMPTED], "..."]
            found.append(f"Declare, slowest first: {', '.join(names)}")
    return found
