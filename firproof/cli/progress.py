"""A progress bar on standard error, drawn only on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from firproof.results import Progress, no_progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return

    from rich import progress
    from rich.console import Console

    from firproof.report import printable

    with progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("starting", total=None)
        yield lambda label, done, total: bar.update(
            task, description=printable(label), completed=done, total=total
        )
