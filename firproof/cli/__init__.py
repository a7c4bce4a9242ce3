"""The `firproof` command. A subcommand imports its machinery when it runs, so --help is quick."""

import atexit
import gc
import os
import traceback
from signal import SIGINT

import click

from firproof.cli import audit, check, denoise, export, regret, stability, vectors, verify
from firproof.cli.process import Cancelled, cancellable, say
from firproof.parameters import InputError

WRONG_CALL, OUR_FAULT = 2, 3

# Python's last search for garbage would take seconds after an audit, and free nothing of use.
atexit.register(gc.freeze)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        """Status 1 is kept for a check that did not pass, so nothing else may end in it."""
        # We draw into files only, and matplotlib will not load with a backend that it lacks.
        os.environ.pop("MPLBACKEND", None)
        try:
            with cancellable():
                return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt as interrupt:
            ctx.exit(128 + (interrupt.number if isinstance(interrupt, Cancelled) else SIGINT))
        except (InputError, OSError) as error:
            say(f"Error: {error}", err=True)
            ctx.exit(WRONG_CALL)
        except Exception:
            say(f"{traceback.format_exc()}This is a fault in firproof: please report it.", err=True)
            ctx.exit(OUR_FAULT)


@click.group(
    cls=_Commands,
    commands=[
        verify.verify,
        audit.audit,
        check.check,
        vectors.vectors,
        export.export,
        regret.regret,
        stability.stability,
        denoise.denoise,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
    epilog="Example: firproof verify --html report.html",
)
@click.version_option(package_name="firproof")
def main() -> None:
    """Verify Moon and Weissman's on-line FIR MMSE filter, or your implementation of it.

    Exit status: 0 everything held, 1 a check failed or was inconclusive, 2 the call or the input
    was wrong, 3 firproof itself broke.
    """
