"""What prose says about probability and about minimisers."""
