"""The command as a process: it may be cancelled, and nobody may be reading what it prints."""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import click

_REMINDER_SECONDS = 0.1


class Cancelled(KeyboardInterrupt):
    """A signal to stop. It unwinds as Ctrl-C does, which ends children and removes drafts."""

    def __init__(self, number: int) -> None:
        self.number = number


@contextmanager
def cancellable() -> Iterator[None]:
    """Turn a signal to stop into `Cancelled`, and raise that again until it gets through.

    Python drops what is raised in a finaliser, and a library that is loading may drop it too, or
    pass it on as an ImportError.
    """
    received: list[int] = []
    ended = threading.Event()

    def cancel(number: int, frame: object) -> None:
        if not received:
            received.append(number)
            reminder.start()
        if not _is_unwinding():  # A second signal must not cut the clean-up short.
            raise Cancelled(received[0])

    def remind() -> None:
        while not ended.wait(_REMINDER_SECONDS):
            _resend(received[0])

    def report_until_cancelled(lost: "sys.UnraisableHookArgs") -> None:
        if not received:
            report_lost(lost)

    reminder = threading.Thread(target=remind, daemon=True)
    # A signal that is ignored, as under nohup, stays so.
    stops = (s for s in signal.Signals if s.name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"))
    handled = [stop for stop in stops if signal.getsignal(stop) == signal.SIG_DFL]
    with ExitStack() as handlers:
        report_lost, sys.unraisablehook = sys.unraisablehook, report_until_cancelled
        handlers.callback(setattr, sys, "unraisablehook", report_lost)
        for stop in handled:
            handlers.callback(signal.signal, stop, signal.signal(stop, cancel))
        try:
            yield
        finally:
            if received:
                ended.set()
                reminder.join()
                raise Cancelled(received[0])


def _is_unwinding() -> bool:
    error = sys.exception()
    while error is not None and not isinstance(error, Cancelled):
        error = error.__context__
    return error is not None


def _resend(number: int) -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(number)
    else:  # Only a real signal ends a wait.
        signal.pthread_kill(threading.main_thread().ident or 0, number)


@contextmanager
def printing() -> Iterator[None]:
    """A reader that has gone away, as `head` does, changes no exit status."""
    try:
        yield
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or the flush at exit would fail again


def say(text: str, err: bool = False) -> None:
    """Print a line, with escapes for control characters and for those that the encoding lacks."""
    from firproof.report import printable

    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    with printing():
        click.echo(printable(text).encode(encoding, "backslashreplace").decode(encoding), err=err)
