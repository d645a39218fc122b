"""The notation that `review` reads beyond that of `check`."""
