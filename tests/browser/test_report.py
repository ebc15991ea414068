"""The page of a report: its replays, its downloads, and all of it on a phone."""

import csv
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

RESULTS = Path(__file__).parents[2] / "results"

# Whatever is cut off by the screen or by its own figure, or is too small to read.
OUT_OF_VIEW = """() => {
    const faults = [], box = it => it.getBoundingClientRect();
    const shown = selector => [...document.querySelectorAll(selector)].filter(it => box(it).width);
    for (const part of shown("svg, td, p, li, h2, figcaption")) {
        if (box(part).left < 0 || box(part).right > innerWidth) faults.push(part.textContent);
    }
    for (const svg of shown("svg")) {
        const [frame, scale] = [box(svg), box(svg).width / svg.viewBox.baseVal.width];
        for (const mark of svg.querySelectorAll("text, circle, polygon, polyline, path")) {
            const { left, right } = box(mark), isText = mark.tagName === "text";
            const isSmall = isText && scale * parseFloat(getComputedStyle(mark).fontSize) < 11;
            if (left < frame.left - 1 || right > frame.right + 1 || isSmall) {
                faults.push(mark.outerHTML);
            }
        }
    }
    return faults;
}"""


def pieces(replay):
    """Each visible piece's point, and whether it is dark."""
    return dict(
        replay.locator("[data-point]").evaluate_all(
            """all => all.filter(it => getComputedStyle(it.firstChild).visibility === "visible")
                .map(it => [it.dataset.point, it.firstChild.getAttribute("fill") === "#222"])"""
        )
    )


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_replay_steps_through_a_game_of_the_run(device, request, millstat, tmp_path):
    millstat("match easy easy --games 20 --opening-turns 4 --out run")
    millstat("report run")
    page = request.getfixturevalue(device)
    page.goto((tmp_path / "run/report.html").as_uri())
    replay = page.locator(".replay").first
    final, status = pieces(replay), replay.locator(".status")
    replay.get_by_role("slider").press("Home")
    expect(status).to_have_text("Start")

    board, turns = {}, []
    for number in range(int(replay.get_by_role("slider").get_attribute("max"))):
        assert pieces(replay) == board
        replay.get_by_label("Next turn").click()
        turns.append(re.match(r"Turn \d+: ([^, ]+)", status.inner_text())[1])
        assert ("random opening turn" in status.inner_text()) == (number < 4)
        origin, target, victim = re.fullmatch(r"(?:(..)-)?(..)(?:x(..))?", turns[-1]).groups()
        board = {at: is_dark for at, is_dark in board.items() if at not in (origin, victim)}
        board[target] = number % 2 == 0
    assert pieces(replay) == board == final
    with (tmp_path / "run/games.csv").open() as file:
        assert " ".join(turns) in [game["moves"] for game in csv.DictReader(file)]
    replay.get_by_label("Previous turn").click()
    expect(status).to_have_text(f"Turn {len(turns) - 1}: {turns[-2]}")


def test_back_leaves_the_slider_and_the_board_together(desktop, millstat, tmp_path):
    millstat("match easy random --games 4 --out run")
    millstat("report run")
    desktop.goto((tmp_path / "run/report.html").as_uri())
    replay = desktop.locator(".replay").first
    replay.get_by_role("slider").fill("3")
    board = pieces(replay)
    desktop.goto((tmp_path / "run/figures/estimates.svg").as_uri())
    desktop.go_back()
    expect(replay.get_by_role("slider")).to_have_value("3")
    expect(replay.locator(".status")).to_contain_text("Turn 3:")
    assert pieces(replay) == board


@pytest.mark.parametrize("folder", ["shipped", "run"])
def test_every_mark_and_verdict_is_in_view_on_a_phone(folder, desktop, millstat, tmp_path):
    if folder == "shipped":
        shutil.copytree(RESULTS, tmp_path / folder, ignore=shutil.ignore_patterns("quick"))
    else:
        millstat("match easy:noise=0.1,mill=25,two=15 random --sprt 0,50 --turns --out run")
        millstat("review run --judge easy")
    millstat(f"report {folder}")
    desktop.set_viewport_size({"width": 390, "height": 844})
    desktop.goto((tmp_path / folder / "report.html").as_uri())
    desktop.evaluate("document.querySelectorAll('details').forEach(it => it.open = true)")
    figures = len(list((tmp_path / folder / "figures").glob("*.svg")))
    expect(desktop.locator("figure svg:visible")).to_have_count(figures)
    assert desktop.evaluate(OUT_OF_VIEW) == []
    if folder == "shipped":
        expect(desktop.locator("#verdicts td[data-heading=verdict]:visible")).to_have_count(11)
        desktop.locator("#verdicts td.differs a").first.click()
        expect(desktop.locator("#first-move h2")).to_be_in_viewport()


def test_a_page_that_is_sent_alone_offers_each_figure_and_its_data(desktop, millstat, tmp_path):
    millstat("match easy random --games 20 --out run")
    millstat("report run")
    desktop.goto(Path(shutil.copy(tmp_path / "run/report.html", tmp_path)).as_uri())
    links = desktop.locator("figure a[download]").all()
    assert len(links) == len(list((tmp_path / "run/figures").iterdir()))
    for link in links:
        with desktop.expect_download() as started:
            link.click()
        name = started.value.suggested_filename
        texts = [it.read_text() for it in [started.value.path(), tmp_path / "run/figures" / name]]
        got, due = map(ElementTree.canonicalize, texts) if name.endswith(".svg") else texts
        assert got == due
