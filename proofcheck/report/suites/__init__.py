"""Property-based test suites, as Python source."""
