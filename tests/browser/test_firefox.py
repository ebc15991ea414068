"""The same page in Debian's Firefox, which Playwright cannot drive and Mozilla's Marionette can."""

import socket

import pytest
from conftest import program
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder, path = str(tmp_path), program("firefox-esr")
    browser = Marionette(bin=path, port=port, headless=True, workspace=folder, gecko_log=folder)
    browser.start_session()
    yield browser
    browser.cleanup()


def test_a_seat_and_a_mill_outlast_their_tab(firefox, serve):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def says(text, where="#status"):
        Wait(firefox, timeout=30).until(lambda _: text in find(where).text, message=text)

    def new_tab():
        firefox.switch_to_window(firefox.open(type="tab", focus=True)["handle"])
        firefox.navigate(address)
        return firefox.current_window_handle

    address = serve()
    dark = new_tab()
    says("Open a table", "#lobby")
    find("#open").click()
    says("Tell your friend the code")
    code, light = find("#table-code").text, new_tab()
    says("Join", "#lobby")
    find("#code").send_keys(code)
    find("#join button:not([type])").click()
    for tab, name in zip([dark, light] * 3, ["a1", "g7", "b2", "g4", "c3"], strict=False):
        firefox.switch_to_window(tab)
        says("Your turn: ")
        find(f'[data-point="{name}"]').click()
    says("A mill!")
    firefox.close()
    firefox.switch_to_window(light)
    says("Your friend is away")

    new_tab()
    says("A mill!")
    twice = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    twice.click(find('[data-point="g4"]')).click().perform()
    says("You have shot a piece. Light is to move.")
    assert find("#trouble").text == ""
    firefox.switch_to_window(light)
    says("shot the piece on g4")
