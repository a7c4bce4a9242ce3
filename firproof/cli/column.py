"""The option of every command that reads a signal from a file."""

import click

column_option = click.option(
    "--column",
    metavar="NAME|N",
    help="The column of a table or the channel to use: its name, or its number from 1.",
)
