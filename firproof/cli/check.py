"""`firproof check`: gate an implementation."""

from concurrent.futures import Executor
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from firproof.cli.candidate import callable_options
from firproof.cli.checking import INPUT_FILE, OUTPUT_FILE, checking, was_given
from firproof.cli.jobs import import_in_workers, jobs_option
from firproof.cli.process import say
from firproof.cli.reading import Reader
from firproof.cli.scope import denoiser_option, read_recording, recording_options, scope_options
from firproof.parameters import InputError
from firproof.results import Progress, Report

if TYPE_CHECKING:
    from firproof.arrays import Floats
    from firproof.candidates import Candidate
    from firproof.gate import Scope
    from firproof.gate.vectors.capture import Notation


# A limit that is not declared has these values in effect.
_IN_EFFECT = {"max_length": "length", "max_amplitude": "amplitude"}


@click.command(
    epilog="""\b
Examples:
  firproof check port.py:estimate --junit gate.xml
  firproof check --command './port {order} {noise_var}' --precision float32
  firproof check --command './port {order} {noise_var}' --denoiser
  firproof check --vectors vectors.json --outputs captured.txt"""
)
@checking
@callable_options
@denoiser_option
@scope_options
@recording_options
@jobs_option
@click.option("--examples", type=int, default=100, help="How many inputs hypothesis draws.")
@click.option(
    "--only", metavar="CHECK", multiple=True, help="Run this check alone; may be repeated."
)
@click.option(
    "--expect-failure",
    metavar="CHECK=REASON",
    multiple=True,
    help="Declare that a check fails, and why; may be repeated.",
)
@click.option("--save-failures", type=OUTPUT_FILE, help="Write the failing cases, for --vectors.")
@click.option("--vectors", type=INPUT_FILE, help="Run the cases in this file, and no others.")
@click.option("--outputs", type=INPUT_FILE, help="Judge these estimates, captured for --vectors.")
@click.option(
    "--outputs-in",
    type=click.Choice(["hex", "binary", "raw"]),
    help="--outputs holds each estimate's bits: as digits, one estimate a line, or as raw bytes.",
)
def check(
    candidate: "Candidate | None",
    seed: int,
    examples: int,
    only: tuple[str, ...],
    expect_failure: tuple[str, ...],
    save_failures: Path | None,
    vectors: Path | None,
    outputs: Path | None,
    outputs_in: "Notation | None",
    executor: Executor | None,
    progress: Progress,
    reader: Reader,
    signal: Path | None,
    noise_var: float | None,
    counts: bool,
    **declared: Any,
) -> Report:
    """Check that an implementation is the filter, and works over all of its declared range.

    With nothing declared, that is orders 1 to 64, a peak of 32,768 and 135,000 samples.

    TARGET is file.py:name or package.module:name, where name is a function (y, order, noise_var)
    or a class (order, noise_var) with a method process(chunk).
    """
    if only or vectors:
        executor = None  # Too little is worked out to repay starting a worker.
    import_in_workers(executor, "firproof.gate")

    from firproof import files, gate

    if (candidate is None) == (outputs is None) or (outputs is not None and vectors is None):
        raise InputError("give one of: a TARGET, --command, or --outputs with --vectors")
    if outputs_in and outputs is None:
        raise InputError("--outputs-in describes a capture: give --outputs too")
    reasons = dict(entry.partition("=")[::2] for entry in expect_failure)
    choice: dict[str, Any] = {"only": only, "expected_failures": reasons}
    scope = gate.Scope.declared(**declared)
    if signal is None and outputs is None:
        reader.refuse_options("--signal")
    recording = read_recording(reader, signal, noise_var, counts, scope)
    if vectors is None:
        assert candidate is not None
        report = gate.check(
            candidate,
            seed=seed,
            examples=examples,
            executor=executor,
            progress=progress,
            **declared,
            **recording,
            **choice,
        )
    else:
        stored = gate.Vectors.read(vectors)
        _refuse_overrides(scope, stored.scope)
        scope = stored.scope
        if candidate is not None:
            report = gate.replay(candidate, stored, progress=progress, **choice)
        else:
            assert outputs is not None
            report = gate.judge(_captured(outputs, outputs_in, reader, scope), stored, **choice)
    if save_failures is not None:
        with files.written_whole(save_failures) as draft:
            draft.write_text(gate.Vectors.of_failures(report, scope).to_json(), encoding="utf-8")
    return report


def _captured(path: Path, notation: "Notation | None", reader: Reader, scope: "Scope") -> "Floats":
    from firproof.gate.vectors.capture import read_capture

    if notation is None:
        return reader.read_column(path)
    for name, value in vars(reader).items():
        if value is not None and (name != "skip_rows" or notation == "raw"):
            option = "--" + name.replace("_", "-")
            raise InputError(f"{option} does not apply to --outputs-in {notation}")
    capture = read_capture(path, notation, scope.precision, reader.skip_rows)
    say(f"Read {path}: {capture.description}.")
    return capture.samples.ravel()


def _refuse_overrides(given: "Scope", stored: "Scope") -> None:
    """The stored cases were made for the file's scope, so another would be silently untrue."""
    for name in (*vars(stored), "seed", "examples", "signal"):
        meaning = _IN_EFFECT.get(name, name)
        agrees = name in vars(stored) and getattr(given, meaning) == getattr(stored, meaning)
        if was_given(name) and not agrees:
            option = "--" + name.replace("_", "-")
            raise InputError(f"{option} cannot change the cases that --vectors holds")
