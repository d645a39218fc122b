"""What a refutation rests on: a witness, and the exact arithmetic that confirms it. No float decides anything here."""
