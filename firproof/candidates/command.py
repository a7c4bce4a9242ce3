"""A program that reads one sample a line and prints one estimate a line."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from firproof.arrays import Floats
from firproof.candidates.candidate import Answer, CandidateError, check_count
from firproof.candidates.child import Child, Isolated, in_background
from firproof.case import Case
from firproof.parameters import InputError

ON_WINDOWS = sys.platform == "win32"

_BYTES_AT_ONCE = 2**18
# No output is read while samples are turned into text, so more would stall the program.
_LINES_AT_ONCE = 2**11


class Command(Isolated):
    """A line with `{order}` and `{noise_var}` in it, started for each case with no shell."""

    shares_memory = False

    def words(self) -> list[str]:
        """The line, split as a POSIX shell would. On Windows a backslash is only a backslash."""
        lexer = shlex.shlex(self.name, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if ON_WINDOWS:
            lexer.escape = ""
        try:
            words = list(lexer)
        except ValueError as error:
            raise InputError(f"cannot read the command {self.name!r}: {error}") from None
        if not words:
            raise InputError("the command is empty")
        # As mere arguments they could be ignored, and half of a pipeline would get the verdict.
        for word in {"|", "||", "&&", "<", ">"}.intersection(words):
            shell = "cmd /c" if ON_WINDOWS else "sh -c"
            raise InputError(f"the command runs without a shell: to use {word}, wrap it in {shell}")
        return words

    def arguments(self, case: Case) -> list[str]:
        # Not str.format: the braces of an awk or Octave one-liner must survive.
        order, noise_var = map(repr, case.arguments)
        return [w.replace("{order}", order).replace("{noise_var}", noise_var) for w in self.words()]

    def perform(
        self, cases: Sequence[Case], chunks: Sequence[int] = (), resume: bool = False
    ) -> list[Answer]:
        answers = [Answer(np.concatenate(list(self._printed(case))), case.y) for case in cases]
        for got, y in answers:
            check_count("printed", len(got), len(y), got)
        return answers

    def stream(self, case: Case) -> Iterator[Floats]:
        count = 0
        for block in self._printed(case):
            if (count := count + len(block)) <= len(case.y):
                yield block
        check_count("printed", count, len(case.y))

    def _printed(self, case: Case) -> Iterator[Floats]:
        with closing(Child(self.arguments(case), self._mark)) as child:
            child.begin_call(self.timeout, len(case.y))
            in_background(partial(_feed, child, case))
            read = partial(child.stdout.read, _BYTES_AT_ONCE)
            unfinished, piped, lines_read = b"", 0, 0
            while len(data := child.watch(read, piped)) == _BYTES_AT_ONCE:
                *lines, unfinished = (unfinished + data).splitlines(keepends=True)
                yield _numbers(lines, lines_read, child)
                piped, lines_read = piped + len(data), lines_read + len(lines)
            if child.watch(child.process.wait, piped + len(data)):
                raise child.death()
            yield _numbers((unfinished + data).splitlines(), lines_read, child)


def _feed(child: Child, case: Case) -> None:
    with child.stdin:
        for block in case.blocks():
            for start in range(0, len(block), _LINES_AT_ONCE):
                samples = block[start : start + _LINES_AT_ONCE].tolist()
                child.stdin.write("\n".join([*map(repr, samples), ""]).encode())


def _numbers(lines: list[bytes], lines_before: int, child: Child) -> Floats:
    numbers = []
    for place, line in enumerate(lines, lines_before + 1):
        try:
            numbers.append(float(line))
        except ValueError:
            if text := line.decode(errors="replace").strip():
                message = f"printed {text[:60]!r} on line {place}, where one number belongs"
                raise CandidateError(message, child.errors.tail()) from None
    return np.array(numbers)
