"""Every route and every table command, tried by everyone."""

import json
import re
import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest
from starlette.routing import WebSocketRoute

from holodice import systems
from holodice.forecast import knobs
from holodice.store.visits import Visit
from holodice.web.app import create_app
from tests.bot.stand_in import TOKEN, Idle
from tests.hosting.clients import Screen, browser, ok, refusal
from tests.store.painting import painted
from tests.web.serving import Site

pytestmark = pytest.mark.usefixtures("unhurried")

NAME = "Sunday club"
SECRETS = ["Zedekiah", "A turncoat", "Trapdoor", "Ambuscade"]
PEOPLE = ["stranger", "invited", "spectator", "player", "other player", "other GM", "GM", "host"]
HOST, GM = {"host"}, {"GM"}
PLAYERS = {"player", "other player"}
SEATS = GM | PLAYERS | {"spectator"}
ANYONE = set(PEOPLE)

# Who may use each route, and a request that would work for them. A new route fails until it is listed.
ROUTES = {
    "GET /": (ANYONE, None),
    "GET /health": (ANYONE, None),
    "GET /join": (ANYONE, None),
    "GET /manual/": (ANYONE, None),
    "GET /manual/{name:path}": (ANYONE, None),
    "GET /static/{version}/{name:path}": (ANYONE, None),
    "POST /join": (ANYONE - {"stranger"}, {"token": "{token}"}),
    "POST /join/ask": ({"invited"}, {"token": "{token}", "seat": "{victim}"}),
    "POST /tables": (HOST, {"name": "Another", "system": "d6"}),
    "GET /host": (HOST, None),
    "GET /host/section": (HOST, "?name=reach"),
    "POST /host/sizes/lift": (HOST, {"name": NAME}),
    "POST /host/backups/make": (HOST, {}),
    "POST /host/backups/bring-back": (HOST, {"name": NAME, "backup": "{backup}", "how": "separate"}),
    "POST /host/tables/relink": (HOST, {"name": NAME}),
    "POST /host/tables/delete": (HOST, {"name": NAME}),
    "POST /host/tables/free": (HOST, {"name": "Binned"}),
    "GET /tunnel-check": (ANYONE, None),
    "POST /host/reach/choose": (HOST, {"choice": "computer"}),
    "POST /host/discord/connect": (HOST, {"token": TOKEN}),
    "POST /host/discord/retry": (HOST, {}),
    "POST /host/discord/forget": (HOST, {}),
    "POST /host/discord/approve": (HOST, {"server": "123456789012345678", "approved": "yes"}),
    "POST /host/open": (HOST, {"name": NAME}),
    "POST /host/revive": (HOST, {"name": "Binned"}),
    "POST /host/purge": (HOST, {"name": "Binned"}),
    "POST /host/restore": (HOST, "?name=Copy"),
    "GET /api/tables/{table}/view": (SEATS, None),
    "GET /api/tables/{table}/log": (SEATS, None),
    "POST /api/tables/{table}/do": (GM | PLAYERS, {"command": "roll d6"}),
    "GET /seat/{seat}/": (SEATS, None),
    "SOCKET /seat/{seat}/live": (SEATS, None),
    "GET /seat/{seat}/log": (SEATS, None),
    "GET /seat/{seat}/print": (SEATS, "?name=Kira"),
    "GET /seat/{seat}/download/{what}": (SEATS, None),
    "GET /seat/{seat}/rules": (SEATS, None),
    "GET /seat/{seat}/rules.toml": (SEATS, None),
    "POST /seat/{seat}/rules/check": (GM, {}),
    "POST /seat/{seat}/rules/read": (GM, "?rules"),
    "GET /seat/{seat}/export": (GM, None),
    "POST /seat/{seat}/do": (GM | PLAYERS, {"command": "roll d6"}),
    "POST /seat/{seat}/preview": (GM | PLAYERS, {"command": "roll d6"}),
    "POST /seat/{seat}/import": (GM | PLAYERS, "?filename=roster.csv"),
    **{
        f"{method} {at}/{path}": rule
        for at in ("/seat/{seat}", "/api/tables/{table}")
        for (method, path), rule in {
            ("GET", "pictures"): (GM, None),
            ("GET", "pictures/{key}"): (SEATS, None),
            ("POST", "pictures"): (GM | PLAYERS, "?portrait=yes"),
            ("POST", "remove-unused-pictures"): (GM, {}),
        }.items()
    },
    "GET /seat/{seat}/copy": (GM, None),
    "POST /seat/{seat}/copy": (GM, {"link": "{next}", "confirm": True}),
    "POST /seat/{seat}/tune": (GM, {"knob": "{knob}", "value": 2}),
    "POST /seat/{seat}/delete": (GM, {"name": NAME}),
    "POST /seat/{seat}/invite": (GM, {}),
    "POST /seat/{seat}/close-invites": (GM, {}),
    "POST /seat/{seat}/watch": (GM, {}),
    "POST /seat/{seat}/link": (GM | PLAYERS, {}),
    "POST /seat/{seat}/role": (GM, {"seat": "{victim}", "role": "gm"}),
    "POST /seat/{seat}/revoke": (GM, {"seat": "{victim}"}),
    "POST /seat/{seat}/assign": (GM, {"seat": "{victim}", "name": "Free"}),
    "POST /seat/{seat}/claim": ({"other player"}, {"name": "Free"}),
    "POST /seat/{seat}/answer": (GM, {"asked": "{asked}", "answer": "approved"}),
    "POST /seat/{seat}/welcome-back": (GM, {"asked": "{asked}"}),
}


def routes_of(app):
    for route in app.routes:
        if isinstance(route, WebSocketRoute):
            yield f"SOCKET {route.path}"
        else:
            yield from (f"{method} {route.path}" for method in route.methods - {"HEAD"})


class World:
    def __init__(self, site, system):
        self.site, store = site, site.store
        site.app.state.discord = Idle(store, print)
        site.app.state.discord.servers.carry_over()
        npc = {"stell": "kind=boss hp=5", "d6": "kind=npc"}[system]
        self.table = table = site.table(
            system,
            *["add Kira", "add Jace", "add Free", f"add Tank {npc}", f"add Zedekiah {npc} hidden=yes"],
            *['set Kira notes="A turncoat"', "narrate Trapdoor secret=yes", "prepare Ambuscade with=Tank"],
            "start",
            name=NAME,
        )
        self.picture = table.pictures.add(painted())
        table.do(f"set Jace portrait={self.picture}")
        other = site.table(system, name="Rivals")
        store.delete(store.create("Binned", system).name)
        self.next = site.token(site.table(system, name="Next season"))
        self.victim = table.seats.for_character("Jace")
        self.seats = {
            "spectator": table.seats.spectator(),
            "player": table.seats.for_character("Kira"),
            "other player": table.seats.add("player", "Newcomer"),
            "GM": table.seats.gm(),
        }
        self.tokens = {who: table.seats.link(seat.key) for who, seat in self.seats.items()} | {
            "stranger": "",
            "invited": table.seats.invite(),
            "other GM": site.token(other),
            "host": store.host_token(),
        }
        table.seats.recovery.visited(table.seats.link(self.victim.key), Visit("home", "the old address"))
        table.seats.recovery.ask(
            self.tokens["invited"], "a ticket", self.victim.key, Visit("home", "the new")
        )
        (self.asked,) = table.seats.recovery.waiting()

    def headers(self, who):
        """Whatever they hold, in every place where it might count."""
        token = self.tokens[who]
        cookie = f"holodice-seat={token}; holodice-host={token}; holodice-guest={token}"
        return {"cookie": cookie, "authorization": f"Bearer {token}"} if token else {}

    def everything(self):
        with closing(sqlite3.connect(self.site.store.place)) as database:
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            return [database.execute(f"SELECT * FROM {name}").fetchall() for (name,) in names]

    def check_told(self, who, text):
        assert not any(token and token in text for token in self.tokens.values())
        hidden = [*SECRETS, self.asked.key] * (who != "GM") + ["Rivals", "Binned"] * (
            who not in ("host", "other GM")
        )
        hidden += ["Kira", NAME] * (who in ("stranger", "other GM"))
        assert not [secret for secret in hidden if secret in text]

    def ask(self, route, who, seat):
        """The status, and all that came back."""
        method, path = route.split()
        path = path.replace("{version}/{name:path}", "old/base.css").replace("{name:path}", "players.md")
        path = path.format(table=quote(NAME), seat=seat.key, what="rolls", key=self.picture)
        if method == "SOCKET":
            with closing(Screen(self.site, path.removesuffix("live"), self.headers(who))) as screen:
                if who in SEATS and self.seats[who] == seat:
                    return 200, str(screen.next())
                assert (screen.closing(), screen.seen) == (4401, [])
                return 401, ""
        given, body = ROUTES[route][1], None
        if isinstance(given, str):
            path += given
            files = {"/host/restore": b"".join(self.site.store.export(NAME))}
            files["/seat/{seat}/rules/read"] = f'system = "{self.table.system.name}"'.encode()
            files |= dict.fromkeys(["/seat/{seat}/pictures", "/api/tables/{table}/pictures"], painted())
            body = files.get(route.split()[1], b"name\nNew one\n") if method == "POST" else None
        elif given is not None:
            body = json.dumps(given).replace("{token}", self.tokens[who]).replace("{victim}", self.victim.key)
            body = body.replace("{asked}", self.asked.key).replace("{next}", self.next)
            body = body.replace("{backup}", self.backup()) if "{backup}" in body else body
            body = body.replace("{knob}", self.knob()) if "{knob}" in body else body
        with browser(self.site, **self.headers(who)) as client:
            reply = client.request(method, path, content=body)
        if reply.status_code != 200:
            refusal(reply)
        return reply.status_code, reply.text

    def backup(self):
        self.site.store.backups.make()
        return self.site.store.backups.all()[0].path.name

    def knob(self):
        return knobs(self.table.journal.now())[0].name


def test_every_route_is_listed(site):
    assert sorted(routes_of(create_app(site.store))) == sorted(ROUTES)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_serves_those_it_should_and_nobody_else(site, route):
    world, allowed = World(site, "stell"), ROUTES[route][0]
    before = world.everything()
    for who in PEOPLE:
        # At their own seat's address if that is not allowed, and at everybody else's.
        for owner, seat in world.seats.items() if "{seat}" in route else [(who, world.victim)]:
            if owner != who or who not in allowed:
                status, text = world.ask(route, who, seat)
                has_one_already = route.endswith("claim") and who == owner == "player"
                assert status in ((400,) if has_one_already else (401, 403)), (who, owner, text)
                world.check_told(who, text)
    assert world.everything() == before
    for who in sorted(allowed):
        status, text = world.ask(route, who, world.seats.get(who, world.victim))
        assert status == 200, (who, text)
        world.check_told(who, text)
    assert route.startswith("POST") or world.everything() == before


# Each verb as the GM could give it about Kira. Those with no arguments are not listed.
ARGUMENTS = {
    **dict.fromkeys(["add", "join", "prepare"], "Novice"),
    **dict.fromkeys(
        ["remove", "order", "ready", "fate", "cp", "mishap", "declare", "catch", "survive"], "Kira"
    ),
    **dict.fromkeys(["defend", "slice", "accept", "takeback", "away", "here"], "Kira"),
    **dict.fromkeys(["event", "plan", "draft", "handout"], "Prologue"),
    **dict.fromkeys(["detail", "condition", "clear", "forget"], "Kira Cooking"),
    "whisper": "GM Hello",
    "counter": "Alarm 1",
    **dict.fromkeys(["deploy", "discard"], "Ambuscade"),
    **dict.fromkeys(["give", "carry", "drop", "buy", "refund", "wear", "stow"], "Kira Comlink"),
    **dict.fromkeys(["heal", "aid", "stabilize"], "Kira Jace"),
    **dict.fromkeys(["award", "judge", "total", "pay", "earn"], "Kira 1"),
    "reveal": "Zedekiah",
    "set": "Kira about=Tall",
    "rename": "Kira Kyra",
    "move": "Kira down",
    "each": "Tank remove",
    "roll": "d6",
    "say": "Kira Hello",
    "narrate": "Hello",
    "keep": "Tank",
    "option": "npc_numbers=yes",
    "trait": "Kira Bold positive",
    "attack": "Kira Tank",
    "invoke": "humility Jace by=Kira",
    "paste": "[Random]: Kira rolls (1-100): 57",
    "template": "Kira Medic",
    "skill": "Kira Cooking attribute=Knowledge",
    "limit": "Kira Strength=5D",
    "contest": "Kira Strength Tank",
    "damage": "Kira 3D",
    "bacta": "Jace by=Kira",
    "wait": "1 days",
    "sell": "Kira Comlink 5",
    "hand": "Kira Comlink Jace",
    "close": "3",
    "improve": "Kira Dodge",
    **dict.fromkeys(["force", "darkside"], "Kira"),
    **dict.fromkeys(["learn", "unlearn", "power"], "Kira Concentration"),
    "deflect": "Kira Tank",
    "invent": "Levitate alter=10",
    "specialize": "Kira Blasters Pistols",
    "species": "Kira Duros",
    **dict.fromkeys(["board", "repair"], "Kira Tank"),
    "chase": "Kira Passerby",
    **dict.fromkeys(["leave", "shields", "jump"], "Kira"),
    **dict.fromkeys(["spare", "abandon"], "Tank"),
}
PARTICULAR = {
    "stell": {"contest": "Kira Tank", "check": "Kira", "call": "Kira"},
    "d6": {"check": "Kira Dodge", "call": "Kira Dodge 10", "rest": "Kira"},
}
# What a player may try at all, said here again so that a slip in a command's own declaration shows.
FOR_PLAYERS = """join set rename next accept roll say trait carry drop attack defend check slice heal fate
invoke template skill ready cp total declare aid stabilize survive buy refund
hand wear stow pay improve takeback away here whisper forget
clear force learn unlearn power deflect specialize species board leave shields repair jump chase"""
FOR_ANY_PLAYER = {"join", "roll", "whisper", "survive"}  # The last only asks a question.


def order(system, command):
    arguments = (ARGUMENTS | PARTICULAR[system]).get(command.verb(), "")
    assert arguments or not any(p.required for p in command.params().values()), command.usage()
    return {"command": f"{command.verb()} {arguments}".strip()}


@pytest.mark.parametrize("system", systems.names())
def test_a_command_is_for_those_it_should_be(tmp_path, system):
    with Site(tmp_path / "holodice.db") as site:
        world = World(site, system)
        world.table.do("option player_dice=yes")
        if system == "d6":
            world.table.do("add Passerby kind=npc side=neutral")
        world.seats["other player"] = world.victim
        world.tokens["other player"] = site.token(world.table, world.victim)
        clients = {who: browser(site, **world.headers(who)) for who in PEOPLE}
        for command in world.table.system.commands.values():
            verb, asked = command.verb(), order(system, command)
            for_players = verb in FOR_PLAYERS.split() or (system, verb) in {
                ("d6", "rest"),
                ("stell", "contest"),
            }
            assert command.gm != for_players, verb
            trusted = set(GM)
            if for_players:
                trusted |= PLAYERS if verb in FOR_ANY_PLAYER else {"player"}
            before = world.everything()
            for who in ANYONE - trusted:
                seat = world.seats.get(who, world.seats["GM"])
                for path in (f"/api/tables/{NAME}/do", f"/seat/{seat.key}/do"):
                    reply = clients[who].post(path, json=asked)
                    if reply.status_code == 200 and (who, verb) == ("other player", "accept"):
                        assert not reply.json()["text"]  # With nothing open it does nothing.
                        continue
                    told = refusal(reply, *((400,) if who in PLAYERS else (401, 403)))
                    world.check_told(who, told)
                    assert who not in PLAYERS or re.search("GM|your", told, re.I), (verb, told)
            assert world.everything() == before, verb
            for who in sorted(trusted):
                latest = world.table.journal.now().head.number
                reply = clients[who].post(f"/api/tables/{NAME}/do", json=asked)
                world.check_told(who, reply.text)
                if reply.status_code != 200:  # The moment may be wrong, but never the seat or the words.
                    assert not re.search("Only the GM|not your|did you mean", refusal(reply, 400)), (
                        who,
                        asked,
                    )
                    assert world.table.journal.now().head.number == latest
                elif world.table.journal.now().head.number > latest:
                    world.table.do("redo" if verb == "undo" else "undo")
        for client in clients.values():
            client.close()


def test_a_player_cannot_use_the_gms_parts_of_a_route(site, sit):
    world = World(site, "stell")
    kira, before = sit(site, world.table, "Kira"), world.everything()
    refusal(kira.page.post("link", json={"seat": world.seats["GM"].key}), 403)
    refusal(kira.page.post("link", json={"replace": "yes"}), 403)
    refusal(kira.page.get("print?name=Tank"), 400)
    refusal(kira.page.get("download/sheet?name=Tank&format=character"), 400)
    for extra in ("kind=npc", "into=library", "into=hidden"):
        refusal(kira.page.post(f"import?confirm=yes&filename=a.csv&{extra}", content="name\nMole\n"), 400)
    refusal(kira.page.post("import?confirm=replace&filename=a.csv", content="name\nJace\n"), 400)
    screen = kira.screen().wait_for("Kira")
    screen.socket.send('{"forecast": {}}')
    for panel in ("cast", "options", "forecast", "help"):
        assert screen.look(panel=panel)["drawer"] == ""
    assert not any("Fights played" in message for message in screen.seen)
    assert world.everything() == before


def test_a_gm_cannot_reach_the_seats_of_another_table(site, sit):
    world = World(site, "stell")
    rivals = site.store.open("Rivals")
    rivals.do("add Free")
    rival, before = sit(site, rivals), world.everything()
    for route in ("link", "role", "revoke", "assign"):
        refusal(rival.page.post(route, json={"seat": world.victim.key, "name": "Free", "role": "gm"}), 400)
    assert world.everything() == before
    refusal(rival.page.post("answer", json={"asked": world.asked.key, "answer": "approved"}), 400)
    assert world.table.seats.recovery.waiting() == [world.asked]


def test_a_missing_table_looks_like_any_other(site, sit):
    rival = sit(site, site.table("stell", name="Rivals"))
    site.table("stell", name=NAME)
    for client in (rival.api, rival.page):
        there, missing = (client.get(f"{site.url}/api/tables/{name}/view") for name in (NAME, "Nowhere"))
        assert refusal(there) == refusal(missing) and there.status_code == missing.status_code


@pytest.mark.parametrize("open_to_all", [False, True])
def test_only_the_host_lists_tables_and_others_make_one_only_if_let(tmp_path, open_to_all):
    with Site(tmp_path / "holodice.db", open_to_all=open_to_all) as site, browser(site) as stranger:
        site.table("stell", name=NAME)
        made = stranger.post("/tables", json={"name": "Mine", "system": "d6"})
        if open_to_all:
            assert "Mine" in ok(stranger.get(ok(made).json()["go"])).text
            refusal(stranger.post("/tables", json={"name": NAME.upper(), "system": "d6"}), 400)
        else:
            refusal(made, 403)
        assert len(site.store.tables()) == 1 + open_to_all
        home = stranger.get("/").text
        assert NAME not in home and ('data-post="/tables"' in home) == open_to_all
        refusal(stranger.post("/host/open", json={"name": NAME}), 403)
        ok(stranger.post("/join", json={"token": site.store.host_token()}))
        assert NAME in stranger.get("/").text and ("20 MB of history" in home) == open_to_all
        ok(stranger.post("/tables", json={"name": "The host's", "system": "d6"}))
        assert [listing.name for listing in site.store.tables() if listing.room] == ["Mine"] * open_to_all
        assert ("Lift the limit: Mine" in stranger.get("/host").text) == open_to_all
        site.store.revoke_hosts()
        assert NAME not in stranger.get("/").text
