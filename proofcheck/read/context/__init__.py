"""From directives to declarations and hypotheses."""
