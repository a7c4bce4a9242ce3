"""What runs where. The candidate and the long cases stay in this process, and the rest go to any
executor, which never changes a result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import groupby, product

from firproof.harness.parallel import in_order
from firproof.parameters import Precision
from firproof.results import Progress
from firproof.stability.cases import Case
from firproof.stability.contenders import Contender, Theirs
from firproof.stability.measurement import Measurement, measure

# Samples times order. Beyond this a case must show its own progress, which a worker cannot, and
# several at once could exhaust the memory.
LONG = 10**6

Task = tuple[str, Callable[[], Measurement]]
"""A label for the progress bar, and the work."""


def measure_all(
    cases: Iterable[Case],
    contenders: Sequence[Contender],
    executor: Executor | None,
    progress: Progress,
) -> Iterator[Measurement]:
    def task(case: Case) -> Task:
        progress(case.title, 0, 1)
        sent = [one.answered(case) if isinstance(one, Theirs) else one for one in contenders]
        return case.title, partial(measure, case, sent)

    for is_long, group in groupby(cases, lambda case: len(case.y) * case.order > LONG):
        if is_long:
            yield from (measure(case, contenders, progress) for case in group)
        else:
            # The candidate answers first, so that busy workers cannot make it miss its timeout.
            yield from _run([task(case) for case in group], executor, progress)


def hunt_all(
    hunt: Callable[[Contender, Precision], Measurement],
    contenders: Sequence[Contender],
    precisions: Sequence[Precision],
    executor: Executor | None,
    progress: Progress,
) -> Iterator[Measurement]:
    for is_theirs, group in groupby(contenders, lambda one: isinstance(one, Theirs)):
        pairs = product(group, precisions)
        tasks = [(f"hunt for {one.name} in {p}", partial(hunt, one, p)) for one, p in pairs]
        yield from _run(tasks, None if is_theirs else executor, progress)


def _run(
    tasks: Sequence[Task], executor: Executor | None, progress: Progress
) -> Iterator[Measurement]:
    measurements = in_order((work for _, work in tasks), executor)
    for done, (label, _) in enumerate(tasks):
        progress(label, done, len(tasks))
        yield next(measurements)
