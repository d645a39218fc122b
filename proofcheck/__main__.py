"""The `proofcheck` program, and `python -m proofcheck`."""

import signal

from proofcheck import interrupts


def run() -> None:
    if interrupts.is_heeded():  # this covers the imports, and Python's own work at exit
        signal.signal(signal.SIGINT, interrupts.exit_at_once)
    from proofcheck.cli import main

    main(prog_name="proofcheck")


if __name__ == "__main__":
    run()
