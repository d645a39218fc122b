"""From a display to chains of relations, each with its conditions and premises."""
