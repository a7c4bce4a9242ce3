"""The `firproof` command. A subcommand imports its machinery when it runs, so --help is quick."""

import click

from firproof.cli import audit, check, denoise, regret, stability, vectors, verify
from firproof.parameters import InputError


class _Refusal(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            from firproof.report import printable

            raise _Refusal(printable(str(error))) from error


@click.group(
    cls=_Commands,
    commands=[
        verify.verify,
        audit.audit,
        check.check,
        vectors.vectors,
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
    was wrong.
    """
