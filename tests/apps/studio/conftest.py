import pytest
from playwright.sync_api import expect, sync_playwright
from studio_kit import CHROMIUM, FLAGS, WOODS

from rulesdsl.apps.studio import starting


@pytest.fixture(scope="module")
def small_starter():
    """In place of the real one, which takes seconds to check."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(starting, "first_pack", lambda: {"name": "woods", "files": WOODS})
        yield


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("there is no chromium on the PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def visit(browser):
    """Opens an address in a fresh profile. A script's error, or an alert, fails the test."""
    errors, profiles = [], []

    def visit(url, **options):
        profiles.append(browser.new_context(viewport={"width": 1440, "height": 860}, **options))
        profiles[-1].set_default_timeout(60_000)
        profiles[-1].on("weberror", lambda failure: errors.append(failure.error.stack))
        page = profiles[-1].new_page()
        page.on("dialog", lambda box: (errors.append(box.message), box.dismiss()))
        page.goto(url)
        return page

    yield visit
    for profile in profiles:
        profile.close()
    assert errors == []
