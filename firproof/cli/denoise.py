import click


@click.command()
def denoise() -> None:
    raise NotImplementedError
