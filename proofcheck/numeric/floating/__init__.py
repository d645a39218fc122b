"""Instances in batches of floats. They test steps and suggest witnesses, and nothing here is trusted."""
