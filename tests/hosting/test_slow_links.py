"""What keeps a visit and an update small."""

import html
import json
import re
import shutil
import zlib

import pytest
from PIL import Image

from holodice.web import assets
from tests.hosting.clients import browser, refusal
from tests.store.painting import opened, saved


@pytest.fixture
def kira(site, sit):
    return sit(site, site.table("stell", demo=True), "Kira")


def test_a_page_gets_its_modules_and_its_styles_in_a_few_files(site, kira):
    named = set(re.findall(r'(?:src|href)="(/static/[^"]+)"', kira.page.get("").text))
    with browser(site) as client:
        files = {address: client.get(address) for address in named}
    for reply in files.values():
        assert reply.headers["content-encoding"] == "gzip"
        assert "immutable" in reply.headers["cache-control"]
        assert not re.search(r"^(@import|import|export) ", reply.text, re.MULTILINE)
    assert len(named) <= 7
    assert files[assets.address("table.js")].text.count("function shelf(") == 1
    rules = [
        line for line in (assets.FOLDER / "cards.css").read_text("utf-8").splitlines() if "/*" not in line
    ]
    assert set(rules) <= set(files[assets.address("table.css")].text.splitlines())


def test_every_module_imports_only_what_another_exports():
    """A browser checks this of separate modules, but not of those that are served as one."""
    sources = {path.stem: path.read_text("utf-8") for path in assets.FOLDER.glob("*.js")}
    for name, source in sources.items():
        for names, module in assets.MODULE_IMPORT.findall(source):
            assert set(re.findall(r"\w+", names)) <= set(assets.EXPORT.findall(sources[module])), name
        left = assets.EXPORT.sub("", assets.MODULE_IMPORT.sub("", source))
        assert not re.search(r"^(import|export)\b", left, re.MULTILINE), name


def test_a_changed_file_has_a_new_address_and_an_old_address_is_not_kept(site, tmp_path, monkeypatch):
    old = assets.address("table.css")
    with monkeypatch.context() as patch, browser(site) as client:
        patch.setattr(assets, "FOLDER", shutil.copytree(assets.FOLDER, tmp_path / "static"))
        for name in ("_files", "version", "_body"):
            patch.setattr(assets, name, getattr(assets, name).__wrapped__)
        (assets.FOLDER / "cards.css").write_text(".upgraded {}")
        assert assets.address("table.css") != old
        reply = client.get(old)
        assert ".upgraded" in reply.text and reply.headers["cache-control"] == "no-store"
        refusal(client.get(assets.address("%2e%2e/app.py")), 404)


def test_only_a_client_that_asks_gets_gzip_and_never_with_a_token_in_it(site, kira):
    for path in (site.url + kira.path, site.url + "/join", site.url + assets.address("base.css")):
        zipped, plain = (
            kira.page.get(path, headers={"accept-encoding": way}) for way in ("gzip", "identity")
        )
        assert zipped.text == plain.text and not re.search("[0-9a-f]{32}", plain.text)
        assert zipped.num_bytes_downloaded < plain.num_bytes_downloaded / 2
    link = kira.page.post("link", json={})
    assert re.search("#[0-9a-f]{32}", link.text) and "content-encoding" not in link.headers


def test_a_screen_that_asks_gets_the_same_update_packed(kira):
    plain, packed = (kira.screen(query=query).socket.recv(30) for query in ("", "?packed=true"))
    assert json.loads(zlib.decompress(packed)) == json.loads(plain)
    assert len(packed) < len(plain) / 3


def test_the_socket_leaves_out_what_the_page_came_with_unless_it_has_changed(site, sit):
    table = site.table("stell", demo=True)
    gm, large = sit(site, table), {"cast", "moves", "tools"}
    drawn = "?" + html.unescape(re.search('data-drawn="(.*?)"', gm.page.get("").text)[1])
    screen = gm.screen(query=drawn)
    assert screen.next()["regions"].keys() == gm.screen().next()["regions"].keys() - large
    table.do("next")
    assert large - {"cast"} <= screen.next()["regions"].keys()
    assert large <= gm.screen(query=drawn).next()["regions"].keys()
    table.do("undo")
    assert screen.next()["cards"]


def test_only_the_cards_that_differ_are_sent_until_the_cast_changes_its_shape(site, sit):
    table = site.table("stell", "add Kira", "add Jace", "add Moss")
    screen = sit(site, table).screen()
    screen.next()
    table.do("damage Jace 3")
    update = screen.next()
    assert "cast" not in update["regions"]
    assert ["Jace" in card and "Kira" not in card for card in update["cards"]] == [True]
    for line in ("order Moss", "away Kira", "set Jace name=Jase", "add Thug kind=minion", "remove Moss"):
        table.do(line)
        update = screen.next()
        assert "cast" in update["regions"] and "cards" not in update, line


def test_a_picture_comes_in_smaller_sizes_for_those_who_may_see_it(site, sit):
    table = site.table("stell", "add Kira")
    key = table.pictures.add(saved(Image.linear_gradient("L").resize((1200, 600))))
    gm, kira = sit(site, table), sit(site, table, "Kira")
    for size, pixels in {"small": (256, 128), "medium": (1024, 512), "": (1200, 600)}.items():
        assert opened(gm.page.get(f"pictures/{key}?size={size}").content).size == pixels
        refusal(kira.page.get(f"pictures/{key}?size={size}"), 404)
