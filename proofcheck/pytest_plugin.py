"""`pytest --proofcheck`. Every pytest run loads this module, so the rest is imported only under the flag."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("proofcheck").addoption
    add("--proofcheck", action="store_true", help="Collect one test for each step of a document or a derivation.")
    add("--proofcheck-strict", action="store_true", help="As --proofcheck, and fail each step that is not proved.")
    add("--proofcheck-context", metavar="FILE", help="Read directives from FILE first, one a line.")
    add("--proofcheck-macros", metavar="FILE", action="append", default=[], help="Read macro definitions from FILE.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("proofcheck") or config.getoption("proofcheck_strict"):
        from proofcheck.cli.collecting import StepCollection

        config.addinivalue_line("markers", "proofcheck: one step of a document or a derivation")
        config.pluginmanager.register(StepCollection(config), "proofcheck-steps")
