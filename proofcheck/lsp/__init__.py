"""The language server. It answers from plain data, and a worker process does the checking."""
