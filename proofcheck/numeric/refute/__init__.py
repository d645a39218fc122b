"""Testing a step on instances, and turning one that breaks it into a counterexample."""
