import click


@click.command()
def vectors() -> None:
    raise NotImplementedError
