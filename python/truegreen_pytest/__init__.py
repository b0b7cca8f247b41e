"""truegreen's half inside pytest, loaded with `-p`. It needs nothing but pytest. PYTEST_DONT_REWRITE"""

from .link import link

if link.is_connected:
    from . import loading

    loading.install()
    pytest_plugins = ["truegreen_pytest.session", "truegreen_pytest.attempts"]
