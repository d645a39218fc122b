"""Which earlier statements a step may use."""
