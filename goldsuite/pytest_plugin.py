"""`pytest --goldsuite`. pytest loads this module in every project, so it does next to nothing."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption(
        "--goldsuite",
        action="store_true",
        help="also run the suites of goldsuite.toml, as `goldsuite gate` does",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("goldsuite"):
        from goldsuite.cli.pytest_items import Collecting

        config.pluginmanager.register(Collecting(config), "goldsuite-collecting")
