"""The games that a report replays."""

import csv
import re

import pytest
from playwright.sync_api import expect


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
        turns.append(re.match(r"Turn \d+: ([^,]+)", status.inner_text())[1])
        origin, target, victim = re.fullmatch(r"(?:(..)-)?(..)(?:x(..))?", turns[-1]).groups()
        board = {at: is_dark for at, is_dark in board.items() if at not in (origin, victim)}
        board[target] = number % 2 == 0
    assert pieces(replay) == board == final
    with (tmp_path / "run/games.csv").open() as file:
        assert " ".join(turns) in [game["moves"] for game in csv.DictReader(file)]
    replay.get_by_label("Previous turn").click()
    expect(status).to_have_text(f"Turn {len(turns) - 1}: {turns[-2]}")
