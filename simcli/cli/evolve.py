import click


@click.command()
def evolve() -> None:
    raise NotImplementedError
