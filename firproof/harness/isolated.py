"""Runners for candidates in other processes, where a crash or a hang is only a result."""

import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from multiprocessing import Pipe
from typing import Any

import numpy as np

from firproof.harness.calling import Answer, Call, CandidateError, CandidateStopped, Runner, counted
from firproof.harness.child import Child, tail, written

# Starting Python and numpy is our cost, so it does not count against the candidate's timeout.
_START_SECONDS = 120


class TargetRunner(Runner):
    """Keeps one worker for all calls, so that state kept between them shows, until it dies."""

    printed = ""

    def __init__(self, target: str, timeout: float) -> None:
        self._target = target
        self._timeout = timeout
        self._child: Child | None = None
        self._unloadable: CandidateError | None = None
        try:
            self._start()
        except CandidateError as error:
            self._unloadable = CandidateStopped(str(error), error.log)

    def perform(self, calls: Sequence[Call]) -> list[Answer]:
        if self._unloadable is not None:
            raise self._unloadable
        child = self._child or self._start()
        answers: list[Answer] = self._ask(child, calls, sum(len(call.y) for call in calls))
        self.printed = tail(child.stdout)
        return answers

    def close(self) -> None:
        if self._child is not None:
            self._child.close()
            self._worker.close()
            self._child = None

    def _start(self) -> Child:
        self._worker, theirs = Pipe()
        with theirs:
            # -B: no caches beside the user's code. -P: their files cannot shadow what we import.
            arguments = [sys.executable, "-BPu", "-m", "firproof.harness.worker"]
            self._child = child = Child(arguments, theirs.fileno())
        try:
            child.wait(self._worker.poll, _START_SECONDS)
            self._worker.recv()
            self.streams = self._ask(child, self._target)
        except BaseException:
            self.close()
            raise
        return child

    def _ask(self, child: Child, question: object, samples: int = 0) -> Any:
        child.clear()
        try:
            self._worker.send(question)
            child.wait(self._worker.poll, self._timeout, samples)
            if not self._worker.poll():
                raise EOFError
            reply = self._worker.recv()
        except (EOFError, ConnectionError):
            with closing(self):
                raise child.death() from None
        except BaseException:
            self.close()
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply


class CommandRunner(Runner):
    """Starts the program once a call: samples on standard input, estimates on standard output."""

    shares_memory = False
    printed = ""  # Anything but estimates is refused on the spot.

    def __init__(self, words: Sequence[str], timeout: float) -> None:
        self._words = words
        self._timeout = timeout

    def perform(self, calls: Sequence[Call]) -> list[Answer]:
        return [self._answer(call) for call in calls]

    def _answer(self, call: Call) -> Answer:
        with tempfile.TemporaryFile("w+") as samples:
            samples.writelines(f"{sample!r}\n" for sample in call.y.tolist())
            samples.seek(0)
            arguments = fill_in(self._words, call.order, call.noise_var)
            with closing(Child(arguments, samples.fileno())) as child:
                child.wait(child.has_ended, self._timeout, len(call.y))
                if child.status != 0:
                    raise child.death()
                printed, log = written(child.stdout), tail(child.stderr)
        estimates = []
        for number, line in enumerate(printed.splitlines(), 1):
            try:
                estimates += [float(line)] if line.strip() else []
            except ValueError:
                message = f"printed {line[:60]!r} on line {number}, where one number belongs"
                raise CandidateError(message, log) from None
        return Answer(counted("printed", np.array(estimates), len(call.y)), call.y)


def fill_in(words: Sequence[str], order: int, noise_var: float) -> list[str]:
    """Not str.format: the braces of an awk or Octave one-liner must survive."""
    return [
        word.replace("{order}", str(order)).replace("{noise_var}", repr(float(noise_var)))
        for word in words
    ]
