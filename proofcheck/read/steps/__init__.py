"""From chains to steps, each under the context that is in force at its place."""
