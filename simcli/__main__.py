"""`python -m simcli`."""

from simcli.cli.main import main

main(prog_name="simcli")
