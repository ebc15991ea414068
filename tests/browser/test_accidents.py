"""The page of `millstat web` under closed tabs, double clicks, bad networks and small screens."""

import pytest
from pages import (
    against_the_computer,
    choose,
    marked,
    play,
    point,
    press,
    rows,
    says,
    sit_down,
    turns_of,
)
from playwright.sync_api import expect

# Dark's next piece makes a mill on c3.
BEFORE_A_MILL = ["a1", "g7", "b2", "g4"]
# A socket that can lose what is sent or heard, as a dead network does, while it stays open.
LOSSY = """
WebSocket = class extends WebSocket {
  constructor(to) {
    window.line = super(to);
    for (const kind of ["message", "close"]) {
      this.addEventListener(kind, (event) => this.isDeaf && event.stopImmediatePropagation());
    }
  }
  send(text) { if (!this.isMute) super.send(text); }
}"""


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")


def test_a_closed_tab_gets_its_seat_back_and_nobody_else_does(desktop, phone, serve, tmp_path):
    address, tab = serve("--patience 1 --save club.csv"), phone.context.new_page()
    sit_down(address, desktop, tab)
    play([desktop, tab], ["a1", "g7", "b2"])
    # While its tab is open, the browser's other tabs are visitors of their own.
    phone.goto(address)
    expect(phone.get_by_role("button", name="Join")).to_be_visible()
    tab.close()
    says(desktop, "Your friend has not come back", "#absence")

    stranger = desktop.context.browser.new_page()
    stranger.goto(address)
    stranger.get_by_label("type a code").fill(desktop.locator("#table-code").text_content())
    press(stranger, "Join")
    says(stranger, "Both seats at that table are taken.", "#lobby-notice")
    stranger.close()

    tab = phone.context.new_page()
    tab.goto(address)
    play([tab], ["g4"])
    expect(desktop.locator("#absence")).to_be_hidden()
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
        expect(page.locator("#notice")).to_be_empty()


def test_the_computer_lets_each_turn_be_seen_and_taken_back(desktop, serve, tmp_path):
    desktop.goto(serve("--save club.csv"))
    # The board comes to lie under the second click.
    desktop.get_by_role("button", name="Play").dblclick(delay=100)
    says(desktop, "Your turn: place a piece.")
    expect(desktop.get_by_role("button", name="Undo")).to_be_disabled()
    desktop.locator("#status").evaluate(
        """status => new MutationObserver(() => (window.seen ??= []).push(status.textContent))
          .observe(status, {childList: true})"""
    )
    choose(desktop, "a1")
    expect(turns_of(desktop)).to_have_count(2)
    assert "Light is to move." in desktop.evaluate("seen")
    press(desktop, "Undo")
    expect(turns_of(desktop)).to_have_count(0)
    choose(desktop, "d2")
    expect(turns_of(desktop)).to_have_count(2)
    desktop.get_by_role("button", name="New game").dblclick()
    expect(turns_of(desktop)).to_have_count(0)
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["ending", "undos", "turns"]] == ["abandoned", "1", "2"]


def test_typing_goes_on_when_the_friend_accepts_a_rematch(desktop, phone, serve):
    sit_down(serve(), phone, desktop)
    press(desktop, "Resign")
    press(desktop, "Rematch")
    desktop.get_by_label("Your message").press_sequentially("good")
    press(phone, "Accept the rematch")
    says(desktop, "Your turn")
    desktop.keyboard.type(" game\n")
    says(phone, "good game", "#lines")
    expect(turns_of(desktop)).to_have_count(0)


@pytest.mark.parametrize("device", ["phone", "sideways"])
def test_on_a_phone_the_board_fits_and_news_waits_to_be_read(device, request, desktop, serve):
    phone = request.getfixturevalue(device)
    sit_down(serve(), desktop, phone)
    says(phone, "Dark is to move")
    for part in ["#board", "#status"]:
        expect(phone.locator(part)).to_be_in_viewport(ratio=1)
    say(desktop, "hello")
    play([desktop, phone], ["a1", "g7"])
    says(phone, "hello", "#chat-sign")
    phone.locator("#chat-sign").tap()
    expect(phone.locator("#lines")).to_be_in_viewport(ratio=1)
    expect(phone.locator("#chat-sign")).to_be_hidden()
    press(desktop, "Resign")
    says(phone, "Light wins: dark resigns.", "#status-sign")
    phone.locator("#status-sign").tap()
    expect(phone.locator("#status")).to_be_in_viewport()
    expect(phone.locator("#status-sign")).to_be_hidden()


def test_what_a_silent_network_swallows_is_sent_again_and_counts_once(desktop, phone, serve):
    for page in [desktop, phone]:
        page.add_init_script(LOSSY)
    sit_down(serve(), desktop, phone)
    says(desktop, "Your turn")
    says(phone, "Dark is to move")
    # Dark's messages never arrive. Light's do, but it hears nothing of that.
    desktop.evaluate("line.isMute = line.isDeaf = true")
    phone.evaluate("line.isDeaf = true")
    choose(desktop, "a1")
    say(desktop, "from dark")
    say(phone, "from light")
    says(desktop, "Sending: from dark", "#unsent")
    says(desktop, "No connection", "#offline")
    for page in [desktop, phone]:
        expect(turns_of(page)).to_have_text(["a1"])
        expect(page.locator("#lines p")).to_contain_text(["from light", "from dark"])
        for part in ["#offline", "#unsent"]:
            expect(page.locator(part)).to_be_hidden()
        expect(page.locator("#lines p")).to_have_count(2)
        expect(page.locator("#notice")).to_be_empty()


def test_a_turn_that_is_chosen_during_a_cut_is_played_after_it(desktop, serve):
    desktop.add_init_script(LOSSY)
    against_the_computer(desktop, serve())
    desktop.evaluate("line.close()")
    says(desktop, "No connection", "#offline")
    choose(desktop, "a1")
    expect(turns_of(desktop).first).to_have_text("a1")
    expect(desktop.locator("#offline")).to_be_hidden()
    expect(desktop.locator("#notice")).to_be_empty()


def test_a_second_player_of_the_same_name_is_asked_for_another(desktop, phone, serve):
    sit_down(serve(), desktop, phone, names=["A", "a"])
    says(phone, "Another player is called A already", "#lobby-notice")
