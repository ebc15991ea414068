"""Whatever a player must know is in view, on a small phone and on a laptop."""

import pytest
from pages import choose, confirm, in_view, join, play, press, say, says, sit_down, visit
from playwright.sync_api import expect

DEVICES = ["small", "sideways", "desktop"]


def scroll_down(page):
    page.get_by_text("The rules", exact=True).click()
    page.locator("#rules dd").last.scroll_into_view_if_needed()


@pytest.mark.parametrize("device", DEVICES)
def test_news_of_the_friend_is_in_view_and_covers_no_point(device, request, serve):
    page, address = request.getfixturevalue(device), serve("--patience 1")
    friend = page.context.browser.new_page()
    sit_down(address, friend, page)
    says(page, "Dark is to move")
    board = page.locator("#board").bounding_box()
    play([friend, page], ["a1", "g7", "b2", "g4", "c3xg4"])
    choose(page, "a1")
    says(page, "That point is taken. Your turn")
    say(friend, "hello " * 30)
    friend.goto("about:blank")
    says(page, "Your friend has not come back.")
    in_view(page, "#status", "#board", "#stop-waiting")
    assert page.locator("#board").bounding_box() == board
    scroll_down(page)
    in_view(page, "#status", "#stop-waiting")

    press(page, "End the game")
    press(page, "Rematch, swap sides")
    says(page, "Your friend is away, and sees no chat or rematch for now.")
    friend.goto(address)
    says(friend, "Your friend ended the game, as you were away.")
    says(friend, "Your friend offers a rematch, with the sides swapped.")
    scroll_down(page)
    press(friend, "Accept the rematch")
    says(page, "Your turn")
    in_view(page, "#status", "#board")

    confirm(friend, "Resign")
    scroll_down(page)
    press(friend, "Rematch, swap sides")
    says(page, "Your friend offers a rematch")
    in_view(page, "#status", "#rematch")
    press(friend, "Leave")
    says(page, "Your friend has left.")
    expect(page.get_by_label("Your message")).to_be_hidden()
    friend.close()


def test_a_line_has_a_sign_until_it_is_read_and_none_after_a_reload(desktop, small, serve):
    sit_down(serve(), desktop, small)
    say(desktop, "hello")
    says(small, "1 unread: hello", "#chat-sign")
    in_view(small, "#status", "#board", "#chat-sign")
    small.locator("#chat-sign").tap()
    in_view(small, "#lines", "#line")
    expect(small.locator("#chat-sign")).to_be_hidden()
    small.reload()
    says(small, "hello", "#lines")
    expect(small.locator("#chat-sign")).to_be_hidden()
    say(desktop, "again")
    says(small, "1 unread: again", "#chat-sign")


@pytest.mark.parametrize(("width", "height", "left"), [(360, 560, 280), (320, 454, 200)])
def test_a_keyboard_changes_no_layout(desktop, phone, serve, width, height, left):
    phone.set_viewport_size({"width": width, "height": height})
    sit_down(serve(), desktop, phone)
    phone.get_by_label("Your message").tap()

    def columns():
        boxes = [phone.locator(part).bounding_box() for part in ["#board", "#line", "#status"]]
        return [(box["x"], box["width"]) for box in boxes]

    before = columns()
    phone.set_viewport_size({"width": width, "height": left})
    phone.keyboard.type("a whole line")
    assert columns() == before and before[1][1] > 200
    in_view(phone, "#status", "#line")


def test_a_refusal_in_the_lobby_is_in_view(small, serve):
    visit(small, serve())
    join(small, "0000")
    says(small, "No table has that code.")
    in_view(small, "#status")
