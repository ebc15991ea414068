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


def marked(replay):
    """The point under each kind of mark, or None where that is hidden."""
    return replay.evaluate(
        """replay => Object.fromEntries([...replay.querySelector(".marks").children].map(mark => {
            const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
            const [x, y] = middle(mark.getBoundingClientRect());
            const point = [...replay.querySelectorAll("[data-point]")].find(it => {
                const [across, down] = middle(it.getBoundingClientRect());
                return Math.hypot(across - x, down - y) < 3;
            });
            const isShown = getComputedStyle(mark).visibility === "visible";
            return [mark.classList[0], isShown ? point.dataset.point : null];
        }))"""
    )


@pytest.mark.parametrize("device", ["desktop", "phone"])
def test_a_replay_steps_through_a_game_of_the_run(device, request, millstat, tmp_path):
    millstat("match easy easy --games 20 --opening-turns 4 --out run")
    millstat("report run")
    page = request.getfixturevalue(device)
    page.goto((tmp_path / "run/report.html").as_uri())
    replay = page.locator(".replay").first
    status = replay.locator(".status")
    page.get_by_role("link", name="Games to replay").click()
    expect(page.get_by_text("First has the dark pieces")).to_be_in_viewport()
    expect(status).to_have_text("Start")

    board, turns = {}, []
    for number in range(int(replay.get_by_role("slider").get_attribute("max"))):
        assert pieces(replay) == board
        replay.get_by_label("Next turn").click()
        turns.append(re.match(r"Turn \d+: ([^, ]+)", status.inner_text())[1])
        assert ("random opening turn" in status.inner_text()) == (number < 4)
        origin, target, victim = re.fullmatch(r"(?:(..)-)?(..)(?:x(..))?", turns[-1]).groups()
        assert marked(replay) == {"left": origin, "arrived": target, "shot": victim}
        board = {at: is_dark for at, is_dark in board.items() if at not in (origin, victim)}
        board[target] = number % 2 == 0
    assert pieces(replay) == board
    with (tmp_path / "run/games.csv").open() as file:
        assert " ".join(turns) in [game["moves"] for game in csv.DictReader(file)]
    replay.get_by_label("Previous turn").click()
    expect(status).to_have_text(f"Turn {len(turns) - 1}: {turns[-2]}")


def test_a_mistake_leads_to_its_turn_in_its_game(desktop, millstat, tmp_path):
    millstat("match random easy --games 4 --out run")
    millstat("review run --judge easy")
    millstat("report run")
    desktop.goto((tmp_path / "run/report.html").as_uri())
    desktop.get_by_role("link", name="Replay the game").first.click()
    replay = desktop.locator(".replay:target")
    note = replay.locator(".notes li").last
    turn, played = re.match(r"(Turn \d+) \S+ plays (\S+)\.", note.inner_text()).groups()
    note.get_by_role("button").click()
    expect(replay.locator(".status")).to_contain_text(f"{turn}: {played}")
    expect(replay.locator("svg")).to_be_in_viewport()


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


@pytest.mark.parametrize("folder", ["shipped", "run", "sweep"])
def test_every_mark_and_verdict_is_in_view_on_a_phone(folder, desktop, millstat, tmp_path):
    if folder == "shipped":
        shutil.copytree(RESULTS, tmp_path / folder, ignore=shutil.ignore_patterns("quick"))
    elif folder == "sweep":
        engines = [f"v1:depth={depth},mill={mill}" for depth in range(1, 5) for mill in [10, 20]]
        (tmp_path / "it.toml").write_text(f"games = 10\na = {engines}\nb = {engines}")
        millstat("run it.toml --out sweep")
        millstat("report sweep --metric turns")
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
