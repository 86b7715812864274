"""The page in Chromium: from Enter in the command bar to the result drawn, and opening the page."""

import statistics
import tempfile
from pathlib import Path

from benchmarks.fights import ATTACKS, SIZES, staged
from benchmarks.measure import Row, compare, report
from tests.web.serving import Site, Visits, chromium

ENTER = """line => new Promise(done => {
    const start = performance.now();
    const stop = () => done((performance.now() - start) / 1000);
    new MutationObserver((_, observer) => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(stop));
    }).observe(posts, {childList: true});
    command.value = line;
    bar.requestSubmit();
})"""


def run() -> list[Row]:
    rows = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Site(Path(folder) / "holodice.db") as site,
        chromium() as browser,
    ):
        for system, attack in ATTACKS.items():
            for name, size in list(SIZES.items())[:2]:
                page = Visits(browser)(site.link(staged(site.table(system, name=f"{system} {size}"), size)))
                times = [page.evaluate(ENTER, line) for line in [attack, "undo"] * 15]
                rows.append(
                    Row(f"{system}, {name}: Enter to the result drawn, median", statistics.median(times))
                )

                def reload(page=page):
                    page.reload()
                    page.wait_for_selector("body[data-live]")

                rows.append(compare(f"{system}, {name}: opening the page", reload, rounds=3))
                page.context.close()
    return rows


if __name__ == "__main__":
    report(run())
