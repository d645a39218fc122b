"""The `proofcheck` program, and `python -m proofcheck`."""


def run() -> None:
    try:
        from proofcheck import interrupts

        interrupts.exit_on_ctrl_c()  # this covers the other imports, and Python's own work at exit
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    from proofcheck.cli import main

    main(prog_name="proofcheck")


if __name__ == "__main__":
    run()
