"""A whole match in WebKit, the only engine on an iPhone. Its name keeps it out of `make test`: run `make webkit`."""

import shutil

import pytest
from browsing import INDEX, READY, taps_for
from selenium.webdriver import ActionChains, Keys, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from rummy500.agents import load_agent
from rummy500.play.match.store import Store

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 120
WATCH_ERRORS = "window.errors = []; onerror = onunhandledrejection = (error) => errors.push(`${error.reason ?? error}`)"


class Page:
    def __init__(self, driver):
        self.driver = driver

    def wait_for(self, selector):
        waiting = WebDriverWait(self.driver, PATIENCE_SECONDS, poll_frequency=0.05)
        return waiting.until(lambda driver: driver.find_element(By.CSS_SELECTOR, selector))

    def tap(self, selector):
        box = self.wait_for(selector).rect
        mouse = ActionChains(self.driver, duration=0)
        mouse.w3c_actions.pointer_action.move_to_location(box["x"] + INDEX["x"], box["y"] + INDEX["y"]).click()
        mouse.perform()

    def press(self, selector):
        self.wait_for(selector).send_keys(Keys.ENTER)


@pytest.fixture
def page():
    path = shutil.which("WebKitWebDriver") or pytest.fail("Install WebKitWebDriver: Debian's webkit2gtk-driver has it.")
    with WebKitGTK(WebKitGTKOptions(), WebKitGTKService(path)) as driver:
        driver.set_window_size(480, 900)
        yield Page(driver)


def test_a_whole_match_and_its_review(page, own_server):
    page.driver.get(own_server.start("--language", "en", "--agent", "let").url)
    page.driver.execute_script("""localStorage.rummy500 = '{"pace": "instant"}'""")
    page.driver.refresh()
    page.driver.execute_script(WATCH_ERRORS)
    page.press("dialog footer .main")
    page.wait_for(READY)
    store = Store(own_server.folder)
    agent = load_agent("svaer", seed=1)
    sheets = 0
    while not (match := store.load(1)).game.over:
        if len(match.game.round_scores) > sheets:
            page.press('dialog [data-act="next"]')
            page.wait_for(READY)
            sheets += 1
            continue
        selectors, asks = taps_for(match.game, agent.act(match.game.view()))
        for selector in selectors:
            page.tap(selector)
        if asks:
            page.press("dialog[open] .choices .meld")
        page.wait_for(f'body:not([data-revision="{match.revision}"]):is({READY})')
    assert max(match.game.scores) >= 500
    assert "the match" in page.wait_for("dialog[open] h2").get_property("textContent")
    page.press('dialog [data-act="review"]')
    assert page.wait_for(".chart polyline").get_attribute("points")
    assert page.driver.execute_script("return errors") == []
