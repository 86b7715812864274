"""The manual, as the server shows it."""

import re
from urllib.parse import urldefrag, urljoin

from holodice.web import manual
from holodice.web.drawing import draw


def test_every_page_is_reached_from_the_contents_and_every_link_leads_somewhere(site):
    panels = draw("panels.help", {}) + draw("seats.my_seat", [])
    with site.client() as client:
        wanted = re.findall(r'href="(/manual/[^"]*)"', panels + client.get("/").text)
        assert {"/manual/", "/manual/players.md", "/manual/gm-page.md"} <= set(wanted)
        replies = {}
        for address in wanted:
            path, anchor = urldefrag(address)
            if path not in replies:
                reply = replies[path] = client.get(path)
                assert reply.status_code == 200, path
                if "html" in reply.headers["content-type"]:
                    assert " style=" not in reply.text
                    ids = re.findall(r' id="(.*?)"', reply.text)
                    assert len(ids) == len(set(ids)), path
                    links = (urljoin(path, to) for to in re.findall(r'(?:href|src)="(.*?)"', reply.text))
                    wanted += [link for link in links if link.startswith("/") and link != "/"]
            assert not anchor or f'id="{anchor}"' in replies[path].text, address
    assert {f"/manual/{path.name}" for path in manual.FOLDER.glob("*.md")} <= replies.keys()
    assert replies["/manual/pictures/opening.webp"].headers["content-type"] == "image/webp"
    assert "<table" in replies["/manual/gm-page.md"].text


def test_nothing_but_its_pages_and_pictures_is_served(site):
    with site.client() as client:
        for name in ("screenshots.py", "%2e%2e/README.md", "pictures", "nothing.md"):
            assert client.get(f"/manual/{name}").status_code == 404
