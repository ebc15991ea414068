"""What the page of `millstat web` teaches whoever loses."""

import os
import random
import re

import pytest
from beginner import Beginner
from pages import confirm, in_view, marked, play, press, says, sit_down
from playwright.sync_api import expect

# For each side and level. LOSSES=20 makes a thorough check of it, in about a quarter of an hour.
LOSSES = int(os.environ.get("LOSSES", "1"))
ADVICE = r"better to (?:place a piece on|move from (..) to) (..)(?: and shoot the piece on (..))?"
COMMENTS = """() => Array.from({length: Number(step.max) + 1}, (_, number) => {
  step.value = number;
  step.dispatchEvent(new Event("input"));
  return comment.textContent;
})"""
# Light lets dark make a mill twice, in a game that is lost from its first turn.
CARELESS = ["a1", "g7", "b2", "d5", "c3xd5", "e4", "a4", "f4", "a7xf4"]


@pytest.mark.parametrize("side", ["first", "second"])
@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert"])
def test_a_beginner_who_loses_is_shown_a_better_turn(desktop, serve, level, side):
    beginner, dice, losses = Beginner(desktop, serve()), random.Random(1), 0
    while losses < LOSSES:
        beginner.begin(level, side)
        view = beginner.play_out(dice, care=dice.choice([0.3, 0.6, 0.9, 1]))
        if view["outcome"].startswith("you lose"):
            losses += 1
            check_the_lesson(desktop, view["turns"])
        press(desktop, "Leave")


def check_the_lesson(page, turns):
    says(page, "You lose")
    says(page, "better to", "#summary")
    says(page, "better to", "#comment")
    named = re.search(ADVICE, page.locator("#comment").inner_text())
    assert marked(page, "better") == sorted(filter(None, named.groups()))
    assert named[0] in page.locator("#summary").inner_text()
    comments = page.evaluate(COMMENTS)
    for comment, reply in zip(comments[1:], turns[1:], strict=False):
        assert "x" not in reply or "no mistake" not in comment, turns


@pytest.mark.parametrize("device", ["small", "desktop", "sideways"])
def test_a_game_that_was_lost_from_the_start_shows_the_pieces_given_away(device, request, serve):
    light = request.getfixturevalue(device)
    dark = light.context.browser.new_page()
    sit_down(serve(), dark, light)
    play([dark, light], CARELESS)
    confirm(light, "Resign")
    says(light, "You lose, as you have resigned.")
    says(dark, "You win: light resigns.")
    dark.close()
    says(light, "Against perfect play Light loses from the start", "#summary")
    says(light, "Turn 4 gave a piece away: it was better to place a piece on c3.", "#summary")
    says(light, "That gave a piece away. Now Dark can make a mill on c3.", "#comment")
    assert [marked(light, kind) for kind in ["arrived", "better"]] == [["d5"], ["c3"]]
    in_view(
        light, "#status", "#board", "#back", "#forward", "#next-mistake", "#comment", "#rematch"
    )
    says(light, "d5: gave a piece away", "#turns")


def test_a_game_that_is_given_up_early_shows_how_to_go_on(desktop, phone, serve):
    sit_down(serve("--variant nine-mens-morris"), desktop, phone)
    confirm(desktop, "Resign")
    says(desktop, "You gave up before playing a turn.", "#summary")
    says(desktop, "Dark resigned here. A good way to go on was for Dark to place a", "#comment")
    [point] = marked(desktop, "better")
    says(phone, f"for Dark to place a piece on {point}.", "#summary")


def test_leaving_before_the_lesson_is_shown_is_no_error(desktop, phone, serve):
    sit_down(serve(), desktop, phone)
    play([desktop, phone], CARELESS[:5])
    desktop.clock.install()
    confirm(phone, "Resign")
    says(desktop, "gave a piece away", "#summary")
    press(desktop, "Leave")
    expect(desktop.locator("#lobby")).to_be_visible()
    desktop.clock.run_for(3000)


def test_a_defence_with_no_fault_is_shown_how_it_was_broken(desktop, phone, serve, millstat):
    millstat("solve --variant morabaraba:pieces=3 --out tables")
    line = millstat("probe --tables tables --line --format csv").splitlines()[1:]
    sit_down(serve("--variant morabaraba:pieces=3 --tables tables"), desktop, phone)
    play([desktop, phone], [row.split(",")[0] for row in line])
    says(phone, "loses from the start, so the aim is to hold out.", "#summary")
    says(phone, "The computer finds no better defence. Step up to turn 9", "#summary")
    says(phone, "Turn 9: Dark moved", "#comment")

    press(phone, "Rematch, swap sides")
    press(desktop, "Accept the rematch")
    play([phone, desktop], ["a1", "a4", "b2", "e4"])
    confirm(desktop, "Resign")
    says(desktop, "That hastened the end: it made a loss in 6 into a loss in 2.", "#comment")
