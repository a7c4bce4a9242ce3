"""A candidate is someone's implementation of the filter, described so that it can be pickled.

with Target("port.py:estimate").open() as runner:
    estimates = runner.run(y, order, noise_var)
"""

import shlex
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass

from firproof.harness.calling import CandidateError, DirectRunner, Implementation, Runner
from firproof.harness.isolated import CommandRunner, TargetRunner
from firproof.parameters import InputError

__all__ = [
    "Candidate",
    "CandidateError",
    "Command",
    "Implementation",
    "InProcess",
    "Runner",
    "Target",
    "as_candidate",
]


@dataclass(frozen=True)
class InProcess:
    """A function or a streaming class, called in the caller's process."""

    implementation: Implementation

    @property
    def name(self) -> str:
        named = getattr(self.implementation, "func", self.implementation)
        return str(getattr(named, "__name__", type(named).__name__))

    def open(self) -> AbstractContextManager[Runner]:
        return nullcontext(DirectRunner(self.implementation))


@dataclass(frozen=True)
class Target:
    """`file.py:name` or `package.module:name`, run in a child process. `timeout` is per call."""

    name: str
    timeout: float = 60

    def open(self) -> AbstractContextManager[Runner]:
        return closing(TargetRunner(self.name, self.timeout))


@dataclass(frozen=True)
class Command:
    """A command line with `{order}` and `{noise_var}` in it, started without a shell."""

    name: str
    timeout: float = 60

    @property
    def words(self) -> list[str]:
        try:
            words = shlex.split(self.name)
        except ValueError as error:
            raise InputError(f"cannot read the command {self.name!r}: {error}") from None
        if not words:
            raise InputError("the command is empty")
        # As mere arguments they could be ignored, and half of a pipeline would get the verdict.
        for word in {"|", "||", "&&", "<", ">"}.intersection(words):
            raise InputError(f"the command runs without a shell: to use {word}, wrap it in sh -c")
        return words

    def open(self) -> AbstractContextManager[Runner]:
        return nullcontext(CommandRunner(self.words, self.timeout))


Candidate = InProcess | Target | Command


def as_candidate(given: Candidate | Implementation) -> Candidate:
    if isinstance(given, Candidate):
        return given
    if not callable(given):
        raise InputError(f"candidate must be a function or a class, not {given!r}")
    return InProcess(given)
