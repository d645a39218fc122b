"""A paper as it stands: what its sentences and displays say, and what is in force at each step."""
