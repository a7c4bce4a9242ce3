import click


@click.command()
def stability() -> None:
    raise NotImplementedError
