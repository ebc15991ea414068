"""The page of `millstat web` under closed tabs, double clicks, long absences and clashing names."""

import random
import time

import pytest
from beginner import Beginner
from pages import (
    against_the_computer,
    choose,
    confirm,
    join,
    marked,
    open_a_table,
    play,
    point,
    press,
    rows,
    says,
    sit_down,
    turns_of,
    visit,
)
from playwright.sync_api import expect

# Dark's next piece makes a mill on c3.
BEFORE_A_MILL = ["a1", "g7", "b2", "g4"]


def test_a_closed_tab_gets_its_seat_back_and_nobody_else_does(desktop, phone, serve, tmp_path):
    address, tab = serve("--patience 1 --save club.csv"), phone.context.new_page()
    code = sit_down(address, desktop, tab)
    play([desktop, tab], ["a1", "g7", "b2"])
    # While its tab is open, the browser's other tabs are visitors of their own.
    phone.goto(address)
    expect(phone.get_by_role("button", name="Join")).to_be_visible()
    tab.close()
    says(desktop, "Your friend has not come back")

    stranger = desktop.context.browser.new_page()
    stranger.goto(address)
    join(stranger, code)
    says(stranger, "Both seats at that table are taken.")
    stranger.close()

    tab = phone.context.new_page()
    tab.goto(address)
    play([tab], ["g4"])
    expect(desktop.locator("#trouble")).to_be_empty()
    tab.close()
    press(desktop, "End the game")
    says(desktop, "The game is broken off.")
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["result", "ending", "turns"]] == ["", "abandoned", "4"]


def test_a_reload_keeps_the_shot_and_double_clicks_are_one_action(desktop, phone, serve):
    address = serve()
    for page in [desktop, phone]:
        page.goto(address)
    desktop.get_by_role("button", name="Open a table").dblclick()
    says(desktop, "Tell your friend the code")
    phone.get_by_label("type a code").fill(desktop.locator("#table-code").inner_text())
    phone.get_by_role("button", name="Join").dblclick(delay=60)
    play([desktop, phone], BEFORE_A_MILL)
    point(desktop, "c3").dblclick()
    says(desktop, "A mill!")
    desktop.reload()
    says(desktop, "A mill!")
    assert marked(desktop, "victim") == ["g4", "g7"] and "c3" in marked(desktop, "dark")
    says(phone, "Dark is to move.")
    point(desktop, "g4").dblclick(delay=60)
    says(phone, "shot the piece on g4")
    box = point(phone, "d1").bounding_box()
    for _ in range(2):
        phone.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    for page in [desktop, phone]:
        expect(turns_of(page)).to_have_text([*BEFORE_A_MILL, "c3xg4", "d1"])
        expect(page.locator("#trouble")).to_be_empty()


def test_the_computer_lets_each_turn_be_seen_and_taken_back(desktop, serve, tmp_path):
    desktop.goto(serve("--save club.csv"))
    # The board comes to lie under the second click.
    desktop.get_by_role("button", name="Play").dblclick(delay=100)
    says(desktop, "Your turn: place a piece.")
    expect(desktop.get_by_role("button", name="Undo")).to_be_disabled()
    desktop.locator("#status").evaluate(
        """status => new MutationObserver(() => (window.seen ??= []).push(status.textContent))
          .observe(status, {childList: true, subtree: true})"""
    )
    choose(desktop, "a1")
    expect(turns_of(desktop)).to_have_count(2)
    assert "Light is to move." in "".join(desktop.evaluate("seen"))
    press(desktop, "Undo")
    expect(turns_of(desktop)).to_have_count(0)
    choose(desktop, "d2")
    expect(turns_of(desktop)).to_have_count(2)
    desktop.get_by_role("button", name="New game").dblclick()
    press(desktop, "Yes")
    expect(turns_of(desktop)).to_have_count(0)
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["ending", "undos", "turns"]] == ["abandoned", "1", "2"]


def test_typing_goes_on_when_the_friend_accepts_a_rematch(desktop, phone, serve):
    sit_down(serve(), phone, desktop)
    confirm(desktop, "Resign")
    press(desktop, "Rematch, swap sides")
    desktop.get_by_label("Your message").press_sequentially("good")
    press(phone, "Accept the rematch")
    says(desktop, "Your turn")
    desktop.keyboard.type(" game\n")
    says(phone, "good game", "#lines")
    expect(turns_of(desktop)).to_have_count(0)


def test_a_second_player_of_the_same_name_is_asked_for_another(desktop, phone, serve):
    sit_down(serve(), desktop, phone, names=["A", "a"])
    says(phone, "Another player is called A already")


def test_names_that_the_server_chooses_never_collide(desktop, phone, serve):
    address = serve()
    for names, shown in [
        (["Human", ""], ["Dark: Human", "Light: guest"]),
        (["Guest", ""], ["Dark: Guest", "Light: human"]),
        (["", "HUMAN"], ["Dark: guest", "Light: HUMAN"]),
    ]:
        sit_down(address, desktop, phone, names)
        expect(desktop.locator("#players li")).to_contain_text(shown)
        nameless = desktop.context.browser.new_page()
        against_the_computer(nameless, address)
        nameless.close()
        for page in [desktop, phone]:
            press(page, "Leave")
            expect(page.locator("#lobby")).to_be_visible()


def test_undo_during_a_shot_lifts_only_that_piece(desktop, serve):
    beginner = Beginner(desktop, serve())
    view = play_up_to_a_mill(beginner)
    beginner.click(next(turn for turn in view["legal"] if "x" in turn).split("x")[0])
    says(desktop, "A mill!")
    press(desktop, "Undo")
    says(desktop, "Your turn")
    desktop.reload()
    says(desktop, "Your turn")
    expect(turns_of(desktop)).to_have_text(view["turns"])
    assert marked(desktop, "dark") == sorted(view["board"]["pieces"][0])
    press(desktop, "Undo")
    expect(turns_of(desktop)).to_have_text(view["turns"][:-2])


def play_up_to_a_mill(beginner):
    """It plays carefully until it can make two threats, of which `easy` blocks one."""
    dice = random.Random(1)
    while True:
        beginner.begin()
        view = beginner.view()
        while not view["outcome"]:
            if any("x" in turn for turn in view["legal"]):
                return view
            own, others = view["board"]["pieces"]
            forks = (turn for turn in view["legal"] if len(beginner.gaps([*own, turn], others)) > 1)
            beginner.click(next(forks, None) or beginner.choice(view, dice, care=1))
            view = beginner.view(len(view["turns"]) + 1)
        press(beginner.page, "Leave")


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_a_key_that_begins_a_game_plays_no_turn_when_pressed_again(desktop, serve, key):
    visit(desktop, serve())
    for button in ["Play", "New game"]:
        desktop.get_by_role("button", name=button).press(key)
        expect(desktop.locator("#board")).to_be_focused()
        desktop.keyboard.press(key)
        says(desktop, "Your turn: place a piece.")
        assert marked(desktop, "dark") == []
    for key in ["ArrowRight", "ArrowRight", "Enter"]:
        desktop.keyboard.press(key)
    expect(turns_of(desktop).first).to_have_text("d7")


def test_ones_own_code_leads_to_ones_own_seat(desktop, phone, serve):
    address, first = serve(), desktop.context.new_page()
    for page in [desktop, first, phone]:
        visit(page, address)
    code = open_a_table(first)
    join(phone, code)
    play([first, phone], ["a1", "g7"])
    join(desktop, code)
    play([desktop], ["b2"])


def test_an_idle_game_against_the_computer_is_taken_up_again(desktop, phone, serve, tmp_path):
    address = serve("--idle 2 --max-tables 1 --save club.csv")
    against_the_computer(desktop, address)
    choose(desktop, "a1")
    expect(turns_of(desktop)).to_have_count(2)
    desktop.goto("about:blank")
    time.sleep(2.5)
    # It takes up no table meanwhile. A friend would wait in vain, so that kind of table is closed.
    tab = phone.context.new_page()
    visit(tab, address)
    open_a_table(tab)
    tab.close()
    time.sleep(2.5)
    phone.goto(address)
    says(phone, "Your table was closed, as it was idle for too long.")
    desktop.goto(address)
    says(desktop, "Your turn")
    confirm(desktop, "Resign")
    says(desktop, "You lose")
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["ending", "turns"]] == ["resign", "2"]


def test_the_page_lives_on_while_it_asks_whether_to_resign(desktop, phone, serve):
    sit_down(serve(), desktop, phone)
    press(phone, "Resign")
    play([desktop], ["a1"])
    says(phone, "Dark placed a piece on a1")
    phone.keyboard.press("Enter")
    play([phone], ["g7"])
    press(phone, "Resign")
    confirm(desktop, "Resign")
    says(phone, "You win")
    expect(phone.get_by_role("dialog")).to_be_hidden()
