"""The page of `millstat web`, by mouse, touch and keyboard."""

import random
import re

from beginner import Beginner
from pages import (
    against_the_computer,
    choose,
    confirm,
    marked,
    play,
    point,
    press,
    rows,
    says,
    sit_down,
)
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_two_browsers_play_a_whole_game(desktop, phone, serve, millstat, tmp_path):
    millstat("match easy easy --games 40 --opening-turns 4 --out run")
    games = rows(tmp_path / "run/games.csv")
    game = min(
        (game for game in games if game["ending"] == "two-pieces"), key=lambda g: int(g["turns"])
    )
    turns = game["moves"].split()
    sit_down(serve("--save club.csv"), desktop, phone, names=[MARKUP, "Zoë"])
    play([desktop, phone], turns[:10])
    phone.reload()
    play([desktop, phone], turns[10:])
    loser = "light" if game["result"] == "first" else "dark"
    for page, side in [(desktop, "dark"), (phone, "light")]:
        says(page, "You lose: you are down" if side == loser else f"You win: {loser} is down")
        press(page, "Previous turn")
        press(page, "Back to the end")
        assert len(marked(page, loser)) == 2
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["first", "second", "moves"]] == [MARKUP, "Zoë", game["moves"]]

    desktop.get_by_label("Your message").fill(MARKUP)
    desktop.keyboard.press("Enter")
    says(phone, f"{MARKUP}: {MARKUP}", "#lines")
    says(phone, f"1 unread: {MARKUP}", "#chat-sign")
    assert phone.locator("img").count() == 0

    press(phone, "Rematch, swap sides")
    press(desktop, "Accept the rematch")
    says(phone, "Dark: Zoë (you)", "#players")
    play([phone, desktop], ["d2"])
    confirm(desktop, "Resign")
    says(phone, "You win: light resigns.")
    press(desktop, "Leave")
    says(phone, "Your friend has left.")
    expect(desktop.get_by_role("button", name="Open a table")).to_be_visible()


def test_the_board_shows_what_may_be_done_and_why_not(desktop, phone, serve):
    sit_down(serve("--variant morabaraba:pieces=5"), desktop, phone)
    play([desktop, phone], ["a7", "g1", "d7", "g4", "d2", "b2", "a4"])
    choose(desktop, "c3")
    says(desktop, "It is not your turn.")
    choose(phone, "a7")
    says(phone, "That point is taken.")
    play([phone], ["g7xd2"])
    says(desktop, "Light placed a piece on g7 and shot the piece on d2")
    assert [marked(desktop, kind) for kind in ["arrived", "shot"]] == [["g7"], ["d2"]]
    assert marked(desktop, "mill") == ["g1", "g4", "g7"] and len(marked(desktop, "target")) == 17
    says(desktop, "1 in hand, 3 on the board", "#players")

    choose(desktop, "a1")
    assert marked(desktop, "victim") == ["b2"]
    choose(desktop, "g4")
    says(desktop, "That piece is in a mill, which protects it.")
    choose(desktop, "a1")
    assert marked(desktop, "victim") == [] and "a1" not in marked(desktop, "dark")
    play([desktop, phone], ["a1xb2", "d6"])
    says(desktop, "choose a piece to move")
    assert marked(desktop, "movable") == ["a1", "a4", "a7"]
    choose(desktop, "a1")
    assert marked(desktop, "target") == ["b2", "d1"]
    choose(desktop, "e5")
    says(desktop, "A piece slides along a line, and only as far as the next point.")


def test_the_keyboard_is_enough_against_the_computer(desktop, serve):
    desktop.goto(serve())
    # The lobby appears once the socket is open, and `focus` does not wait for that.
    expect(desktop.get_by_label("Your name")).to_be_visible()
    desktop.get_by_label("Your name").focus()
    # The second variant, the last level, and light.
    for key in ["Tab", "ArrowDown", "Tab", "End", "Tab", "End", "Tab", "Enter"]:
        desktop.keyboard.press(key)
    says(desktop, "Your turn")
    says(desktop, "Nine Men's Morris", "h1")
    says(desktop, "Dark: expert", "#players")
    point(desktop, "a7").focus()
    walk = [("Right", "d7"), ("Down", "d6"), ("Down", "d5"), ("Down", "d3"), ("Left", "c3")]
    for key, name in walk:
        desktop.keyboard.press(f"Arrow{key}")
        expect(point(desktop, name)).to_be_focused()
    if marked(desktop, "dark") == ["c3"]:
        desktop.keyboard.press("ArrowUp")
    chosen = desktop.evaluate("document.activeElement.dataset.point")
    desktop.keyboard.press("Enter")
    expect(desktop.locator("#turns li")).to_have_count(3)
    expect(point(desktop, chosen)).to_have_accessible_name(f"{chosen}, light")


def test_a_dropped_connection_keeps_the_seat(desktop, phone, serve):
    phone.add_init_script(
        "WebSocket = class extends WebSocket { constructor(to) { window.line = super(to); } }"
    )
    sit_down(serve(), desktop, phone)
    says(phone, "Dark is to move")
    phone.evaluate("line.close()")
    says(desktop, "(not connected)", "#players")
    play([desktop, phone], ["a1", "g7"])
    expect(phone.locator("#trouble")).to_be_empty()


def test_a_lost_game_shows_where_it_was_lost(desktop, phone, serve, millstat):
    millstat("solve --variant five-mens-morris --out tables")
    sit_down(serve("--variant five-mens-morris --tables tables"), desktop, phone)
    play([desktop, phone], ["b2", "f6", "d2", "c5", "f2xf6"])
    confirm(phone, "Resign")
    says(phone, "You lost the game on turn 4. It was better to place a piece on f2.", "#summary")
    expect(phone.locator("#summary")).to_be_in_viewport()
    values = millstat("probe --tables tables --position b2,d2/f6/3,4/second --format csv")
    [distance] = re.findall(r"c5,loss,(\d+)", values)
    mistake = f"placed a piece on c5. That was a mistake: it made a draw into a loss in {distance}."
    says(phone, f"Turn 4: Light {mistake}", "#comment")
    marks = [marked(phone, kind) for kind in ["light", "arrived", "better"]]
    assert marks == [["f6"], ["c5"], ["f2"]]

    press(phone, "Back to the end")
    press(phone, "Step through")
    says(phone, "The start: with perfect play, a draw for dark.", "#comment")
    press(phone, "Next turn")
    says(phone, "Turn 1: Dark placed a piece on b2.", "#comment")
    press(phone, "Next mistake")
    says(phone, "Turn 4", "#comment")
    press(phone, "d2")
    says(phone, "Turn 3", "#comment")
    assert marked(phone, "dark") == ["b2", "d2"] and marked(phone, "better") == []


def test_without_tables_the_computer_judges_the_game(desktop, phone, serve):
    sit_down(serve(), desktop, phone)
    play([desktop, phone], ["d2", "g7"])
    confirm(phone, "Resign")
    press(phone, "Next mistake")
    says(phone, "Dark placed a piece on d2. That was probably a mistake", "#comment")
    says(phone, "d2: probably a mistake", "#turns")

    press(phone, "Rematch, swap sides")
    press(desktop, "Accept the rematch")
    play([phone, desktop], ["a1", "g7"])
    confirm(desktop, "Resign")
    says(desktop, "Light loses from the start, by the computer's estimate", "#summary")
    says(desktop, "(green)", "#comment")


def test_a_newcomer_is_told_the_goal_the_marks_and_flying(desktop, phone, serve):
    address = serve("--variant morabaraba:pieces=3")
    phone.goto(address)
    says(phone, "Get three of your pieces in a row", "#goal")
    expect(phone.locator("#goal")).to_be_in_viewport()
    sit_down(address, phone, desktop)
    says(phone, "You may shoot this piece.", "#legend")
    play([phone, desktop], ["a1", "g7", "d2", "c3", "f4", "b6"])
    says(phone, "fly one to any empty point")
    choose(phone, "e5")
    says(phone, "Choose one of your pieces, and then where it goes.")
    play([phone], ["a1-e5"])


def test_the_expert_is_offered_where_it_knows_the_game(desktop, serve):
    desktop.goto(serve())
    desktop.get_by_label("Level").select_option("expert")
    desktop.get_by_label("Game").first.select_option(label="Triodi")
    expect(desktop.get_by_label("Level").locator("option")).to_have_text(["easy", "medium", "hard"])
    expect(desktop.get_by_label("Level")).to_have_value("hard")


def test_the_centre_and_an_extra_turn_are_played(desktop, phone, serve):
    address = serve("--variant nerenchi-keliya")
    sit_down(address, desktop, phone)
    play([desktop, phone], ["a1", "b2", "a4", "b4"])
    choose(desktop, "a7")
    says(desktop, "The mill earns another turn. Your turn again: place a piece.")
    says(phone, "Dark placed a piece on a7. The mill earns another turn. Dark is to move again.")
    expect(phone.locator("#turns li").last).to_have_text("Dark goes on")
    assert marked(phone, "arrived") == ["a7"]
    choose(desktop, "g1")
    says(phone, "Dark played a7, and then placed a piece on g1. Your turn")
    confirm(phone, "Resign")
    press(phone, "Dark goes on")
    says(phone, "Turn 6: Dark's mill has earned another turn.", "#comment")
    press(phone, "Leave")
    against_the_computer(phone, address, "Sesotho Morabaraba")
    play([phone], ["d4"])


def test_each_shot_of_the_computers_turns_in_a_row_is_said_and_marked(desktop, serve):
    beginner, dice, told = Beginner(desktop, serve(), "Nerenchi Keliya"), random.Random(1), 0
    while told == 0:
        beginner.begin("medium")
        view = beginner.view()
        while not view["outcome"]:
            beginner.click(beginner.choice(view, dice, care=0))
            played = len(view["turns"]) + 1
            view = beginner.view(played)
            shots = {turn[-2:] for turn in view["turns"][played:] if "x" in turn}
            if shots and not view["outcome"]:
                told += 1
                says(desktop, "Light shot the piece")
                assert all(shot in desktop.locator("#status").inner_text() for shot in shots)
                assert marked(desktop, "shot") == sorted(shots)
        expect(desktop.locator("#turns")).not_to_contain_text("pass")
        press(desktop, "Leave")
