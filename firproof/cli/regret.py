import click


@click.command()
def regret() -> None:
    raise NotImplementedError
