import os
import shutil

import pytest
from selenium import webdriver


@pytest.fixture(scope="session")
def chrome():
    options = webdriver.ChromeOptions()
    # Debian starts its headless shell through a script, which leaves it running when the driver quits.
    options.binary_location = shutil.which("chromium") or os.environ["CHROMIUM_PATH"]
    for flag in ("--headless", "--no-sandbox", "--window-size=1280,720"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome


@pytest.fixture
def driver(chrome):
    chrome.get(f"http://127.0.0.1:{os.environ['CASE_PORT']}/")
    return chrome
