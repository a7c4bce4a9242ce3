"""A child process that may hang, crash or flood its output, and leaves nothing behind."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import IO

import psutil

from firproof.harness.calling import CandidateError, CandidateStopped
from firproof.parameters import InputError

# Far more than an estimate and a line of logging need.
BYTES_A_CALL = 1 << 20
BYTES_A_SAMPLE = 512

_POLL_SECONDS = 0.02
_TAIL_BYTES, _TAIL_LINES = 4000, 20


class Child:
    """Its output goes to temporary files, which unlike pipes cannot fill up and block it."""

    def __init__(self, arguments: Sequence[str], stdin: int) -> None:
        self.stdout = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.stderr = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        try:
            self._process = subprocess.Popen(
                arguments,
                stdin=stdin,
                stdout=self.stdout,
                stderr=self.stderr,
                start_new_session=True,
            )
        except OSError as error:
            self.stdout.close()
            self.stderr.close()
            raise InputError(f"cannot run the command {arguments[0]!r}: {error.strerror}") from None

    def has_ended(self, within: float = 0) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(within)
        return self._process.returncode is not None

    def wait(self, is_ready: Callable[[float], bool], timeout: float, samples: int = 0) -> None:
        """Until `is_ready`, which may block for the seconds it is given, or the child ends."""
        deadline = time.monotonic() + timeout
        most = BYTES_A_CALL + BYTES_A_SAMPLE * samples
        while True:
            done = is_ready(_POLL_SECONDS) or self.has_ended()
            if _size(self.stdout) + _size(self.stderr) > most:
                message = f"flooded its output: over {most:,} bytes for {samples:,} samples"
                raise CandidateStopped(message, tail(self.stdout) + tail(self.stderr))
            if done:
                return
            if time.monotonic() > deadline:
                message = f"timed out: no answer in {timeout:g} s (see --timeout)"
                raise CandidateStopped(message, tail(self.stderr))

    @property
    def status(self) -> int | None:
        return self._process.returncode

    def death(self) -> CandidateError:
        """How it ended, for a child that should not have."""
        self.has_ended(within=1)
        if self.status is None:
            message = "stopped answering"
        elif self.status < 0:
            message = f"crashed: {signal.strsignal(-self.status)} (signal {-self.status})"
        else:
            message = f"exited with status {self.status}"
        return CandidateError(message, tail(self.stderr))

    def clear(self) -> None:
        for file in (self.stdout, self.stderr):
            file.seek(0)  # The child shares this position.
            file.truncate()

    def close(self) -> None:
        """The tree holds descendants that left the group, and the group holds the orphans."""
        if not self.has_ended():
            for descendant in psutil.Process(self._process.pid).children(recursive=True):
                with suppress(psutil.Error):
                    descendant.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.stdout.close()
        self.stderr.close()


def written(file: IO[bytes], start: int = 0) -> str:
    return os.pread(file.fileno(), _size(file), start).decode(errors="replace")


def tail(file: IO[bytes]) -> str:
    text = written(file, max(0, _size(file) - _TAIL_BYTES))
    return "".join(text.splitlines(keepends=True)[-_TAIL_LINES:])


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size
