"""Steps with random quantities, written out over a small probability space as steps without any."""
