"""The `simcli` program, and `python -m simcli`."""

from simcli.supervision import hashing


def start() -> None:
    hashing.restart_if_random()
    from simcli.cli.main import main

    main(prog_name="simcli")


if __name__ == "__main__":
    start()
