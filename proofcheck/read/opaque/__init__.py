"""Terms with no reading, as unknown values: where each ends, what it depends on, and which sorts it may have."""
