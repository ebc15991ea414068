"""The page of `millstat web`, by mouse, touch and keyboard."""

import csv
import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def point(page, name):
    return page.locator(f'.point[data-point="{name}"]')


def marked(page, kind):
    points = page.locator(f".point.{kind}")
    return sorted(points.evaluate_all("all => all.map(point => point.dataset.point)"))


def choose(page, turn):
    is_phone = page.viewport_size["width"] < 500
    for name in re.split("[-x]", turn):
        point(page, name).tap() if is_phone else point(page, name).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def says(page, text, where="#status"):
    expect(page.locator(where)).to_contain_text(text)


def play(pages, turns):
    for number, turn in enumerate(turns):
        says(pages[number % 2], "Your turn")
        choose(pages[number % 2], turn)
        expect(pages[number % 2].locator("#turns li").last).to_have_text(turn)


def sit_down(address, dark, light, names=("", "")):
    for page, name in zip([dark, light], names, strict=True):
        page.goto(address)
        page.get_by_label("Your name").fill(name)
    press(dark, "Open a table")
    expect(dark.locator("#table-code")).to_have_text(re.compile("^[A-Z0-9]{4}$"))
    light.get_by_label("type a code").fill(dark.locator("#table-code").inner_text().lower())
    press(light, "Join")


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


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
    for page in [desktop, phone]:
        winner, loser = ["Dark", "light"] if game["result"] == "first" else ["Light", "dark"]
        says(page, f"{winner} wins: {loser} is down to two pieces.")
        assert len(marked(page, loser)) == 2
    [saved] = rows(tmp_path / "club.csv")
    assert [saved[key] for key in ["first", "second", "moves"]] == [MARKUP, "Zoë", game["moves"]]

    desktop.get_by_label("Your message").fill(MARKUP)
    desktop.keyboard.press("Enter")
    says(phone, f"{MARKUP}: {MARKUP}", "#lines")
    says(phone, f"{MARKUP}: {MARKUP}", "#notice")
    assert phone.locator("img").count() == 0

    press(phone, "Rematch")
    press(desktop, "Accept the rematch")
    says(phone, "Dark: Zoë (you)", "#players")
    play([phone, desktop], ["d2"])
    press(desktop, "Resign")
    says(phone, "Dark wins: light resigns.")
    press(desktop, "Leave")
    says(phone, "Your friend has left.")
    expect(desktop.get_by_role("button", name="Open a table")).to_be_visible()


def test_the_board_shows_what_may_be_done_and_why_not(desktop, phone, serve):
    sit_down(serve("--variant morabaraba:pieces=5"), desktop, phone)
    play([desktop, phone], ["a7", "g1", "d7", "g4", "d2", "b2", "a4"])
    choose(desktop, "c3")
    says(desktop, "It is not your turn.", "#notice")
    choose(phone, "a7")
    says(phone, "a7 is occupied", "#notice")
    play([phone], ["g7xd2"])
    says(desktop, "Light played g7xd2")
    assert [marked(desktop, kind) for kind in ["arrived", "shot"]] == [["g7"], ["d2"]]
    assert marked(desktop, "mill") == ["g1", "g4", "g7"] and len(marked(desktop, "target")) == 17
    says(desktop, "1 in hand, 3 on the board", "#players")

    choose(desktop, "a1")
    assert marked(desktop, "victim") == ["b2"]
    choose(desktop, "g4")
    says(desktop, "g4 is in a mill, which protects it", "#notice")
    choose(desktop, "a1")
    assert marked(desktop, "victim") == [] and "a1" not in marked(desktop, "dark")
    play([desktop, phone], ["a1xb2", "d6"])
    says(desktop, "choose a piece to move")
    assert marked(desktop, "movable") == ["a1", "a4", "a7"]
    choose(desktop, "a1")
    assert marked(desktop, "target") == ["b2", "d1"]
    choose(desktop, "e5")
    says(desktop, "e5 is not next to a1 along a line, and dark may not fly", "#notice")


def test_the_keyboard_is_enough_against_the_computer(desktop, serve):
    desktop.goto(serve())
    # The lobby appears once the socket is open, and `focus` does not wait for that.
    expect(desktop.get_by_label("Your name")).to_be_visible()
    desktop.get_by_label("Your name").focus()
    # The second variant, the third level, and light.
    for key in ["Tab", "ArrowDown", "Tab", "End", "Tab", "End", "Tab", "Enter"]:
        desktop.keyboard.press(key)
    says(desktop, "Your turn")
    says(desktop, "Nine Men's Morris", "h1")
    says(desktop, "Dark: hard", "#players")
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
    expect(phone.locator("#offline")).to_be_hidden()


def test_a_finished_game_is_stepped_through_with_true_values(desktop, phone, serve, millstat):
    millstat("solve --variant five-mens-morris --out tables")
    sit_down(serve("--variant five-mens-morris --tables tables"), desktop, phone)
    play([desktop, phone], ["b2", "f6", "d2", "c5", "f2xf6"])
    press(phone, "Resign")
    press(phone, "Step through")
    says(phone, "The start: a draw for dark.")
    for _ in range(4):
        press(phone, "Next turn")
    values = millstat("probe --tables tables --position b2,d2/f6/3,4/second --format csv")
    [distance] = re.findall(r"c5,loss,(\d+)", values)
    says(phone, f"Turn 4: light played c5, a loss in {distance}. A mistake: there was a draw")
    assert marked(phone, "light") == ["c5", "f6"]


def test_without_tables_the_computer_judges_each_step(desktop, phone, serve):
    sit_down(serve(), desktop, phone)
    play([desktop, phone], ["d2", "g7"])
    press(phone, "Resign")
    press(phone, "Step through")
    press(phone, "Next turn")
    says(phone, "dark played d2. Probably a mistake")
    says(phone, "d2: probably a mistake", "#turns")
