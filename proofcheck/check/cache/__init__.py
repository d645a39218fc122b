"""What earlier work found, by the content of what it was asked."""
