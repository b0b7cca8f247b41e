// Throwaway pytest projects, with the virtual environment that `npm test` made.
import { venv } from '../../scripts/frameworks.mjs';
import { project } from './project.ts';

export const python = (files, env = {}) =>
  project({ 'package.json': null, 'playwright.config.ts': null, ...files }, { packages: null }).with({
    env: { VIRTUAL_ENV: venv, SE_OFFLINE: 'true', ...env },
  });

export const CONFTEST = `
import os, shutil, pytest
from selenium import webdriver

@pytest.fixture(scope="session")
def chrome():
    options = webdriver.ChromeOptions()
    # Debian starts its headless shell through a script, which leaves it running when the driver quits.
    options.binary_location = shutil.which("chromium") or os.environ["CHROMIUM_PATH"]
    for flag in ("--headless", "--no-sandbox"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as chrome:
        yield chrome

@pytest.fixture
def driver(chrome):
    chrome.get(os.environ["APP"])
    return chrome
`;

export const IMPORTS = `import contextlib, os, sys, time, unittest, pytest
from selenium.common.exceptions import NoSuchElementException
from selenium.webdriver.common.by import By
from selenium.webdriver.support import expected_conditions as EC
from selenium.webdriver.support.ui import WebDriverWait
`;

/** One function for each entry, with `driver` where its body uses it. */
export const functions = (bodies) =>
  Object.entries(bodies)
    .map(
      ([name, body]) =>
        `\ndef test_${name}(${body.includes('driver') ? 'driver' : ''}):\n    ${body.replaceAll('\n', '\n    ')}\n`,
    )
    .join('');
