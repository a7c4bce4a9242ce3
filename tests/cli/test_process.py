"""The command as a real process: what it may replace, how it ends, and what its status means."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from click.testing import CliRunner

from firproof import gate
from firproof.cli import main
from firproof.cli.process import Cancelled, cancellable

FIRPROOF = [sys.executable, "-m", "firproof"]
QUICK_CHECK = ["check", "firproof.fast:estimate", "--only", "start-up"]
pytestmark = pytest.mark.usefixtures("folder")


def run(*words, **environment):
    return subprocess.run([*FIRPROOF, *words], env=os.environ | environment, capture_output=True)


@pytest.mark.parametrize("option", ["--json", "--junit", "--html", "--save-failures"])
@pytest.mark.parametrize("name", ["port.py", "helper.py", "taps.json", "port"])
@pytest.mark.parametrize("candidate", [["port.py:estimate"], ["--command", "sh -c ./port"]])
def test_no_output_replaces_what_a_candidate_may_need(candidate, name, option):
    Path(name).write_text('{"taps": 3}')
    outcome = CliRunner().invoke(main, ["check", *candidate, option, name])
    assert (outcome.exit_code, Path(name).read_text()) == (2, '{"taps": 3}')
    assert "is not a report" in outcome.stderr


def test_earlier_reports_and_empty_files_are_replaced():
    Path("a").touch()
    outputs = ["--json=a", "--junit=b", "--html=c", "--save-failures=d"]
    for seed in "12":
        assert CliRunner().invoke(main, [*QUICK_CHECK, *outputs, "--seed", seed]).exit_code == 0
    assert json.loads(Path("a").read_text())["seed"] == 2


def started(words, is_under_way):
    process = psutil.Popen([*FIRPROOF, *words], stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    while not is_under_way(process):
        assert process.poll() is None
        time.sleep(0.05)
    return process


def signalled_in_a_finaliser():
    class Garbage:
        def __del__(self):
            signal.raise_signal(signal.SIGTERM)

    Garbage()


def signalled_in_a_careless_library():
    try:
        signal.raise_signal(signal.SIGTERM)
    except BaseException as error:
        return error


def signalled_in_an_import():
    raise ImportError from signalled_in_a_careless_library()


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
def test_a_second_signal_spares_the_clean_up():
    cleaned = []

    def work():
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGHUP)
            cleaned.append(True)

    with pytest.raises(Cancelled) as raised, cancellable():
        work()
    assert (raised.value.number, cleaned) == (signal.SIGTERM, [True])


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize(
    "lose", [signalled_in_a_finaliser, signalled_in_a_careless_library, signalled_in_an_import]
)
def test_a_signal_whose_exception_is_dropped_still_cancels(lose):
    went_on = []

    def work():
        _kept = lose()
        threading.Event().wait(20)
        went_on.append(True)

    with pytest.raises(Cancelled), cancellable():
        work()
    assert not went_on


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
@pytest.mark.parametrize(
    ("words", "children"),
    [
        (["verify", "-j2"], 3),
        (["check", "--command", "sh -c 'sleep 600; :'"], 2),
        (["check", "-j1", "--command", "sh -c 'sleep 600; :'"], 2),
    ],
    ids=["workers", "workers-starting", "candidate"],
)
def test_a_signal_ends_every_child(words, children, name):
    with started(words, lambda process: len(process.children(True)) >= children) as process:
        family = process.children(recursive=True)
        process.send_signal(signal.Signals[name])
        printed, _ = process.communicate(timeout=60)
    assert (process.returncode, b"Traceback" in printed) == (128 + signal.Signals[name], False)
    _, alive = psutil.wait_procs(family, timeout=1)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_partial_file(name):
    np.save("in.npy", np.zeros(10**7, np.int8))
    words = ["denoise", "in.npy", "out.npy", "--noise-var", "1"]
    with started(words, lambda _: any(Path().rglob("out.npy"))) as process:
        process.send_signal(signal.Signals[name])
    assert [path.name for path in Path().iterdir()] == ["in.npy"]


def test_a_notebook_s_backend_does_not_stop_a_plot():
    words = "stability", "--sweep=length", "--length=20", "-j1", "--html=page.html"
    assert run(*words, MPLBACKEND="module_of_a_notebook").returncode == 0
    assert "<svg" in Path("page.html").read_text(encoding="utf-8")


def test_a_name_that_the_encoding_lacks_is_escaped():
    outcome = run("vectors", "σ.h", "--orders=1", PYTHONIOENCODING="latin-1")
    assert (outcome.returncode, rb"\u03c3.h" in outcome.stdout) == (0, True)


@pytest.mark.parametrize("redirection", [">&-", "| true"])
def test_nobody_needs_to_read_the_output(redirection):
    line = f'{{ "$@" --json r.json; echo $? > status; }} {redirection}'
    outcome = subprocess.run(["sh", "-c", line, "sh", *FIRPROOF, *QUICK_CHECK], capture_output=True)
    assert (Path("status").read_text(), outcome.stderr) == ("0\n", b"")
    assert json.loads(Path("r.json").read_text())["ok"]


@pytest.mark.parametrize("key", ["ridge", "max_amplitude", "orders", "noise_var", "order", "y"])
def test_a_huge_number_in_a_vector_file_is_a_wrong_input(key):
    document = json.loads((Path(__file__).parents[1] / "gate/vectors-format-1.json").read_text())
    holder = document if key in document else document["cases"][0]
    holder[key] = [10**400] if isinstance(holder[key], list) else 10**400
    Path("v.json").write_text(json.dumps(document))
    assert CliRunner().invoke(main, [*QUICK_CHECK, "--vectors", "v.json"]).exit_code == 2


def test_only_audio_needs_libsndfile(tmp_path):
    Path("soundfile.py").write_text("raise OSError('cannot load library')")
    Path("in.wav").write_text("RIFF")
    assert run(*QUICK_CHECK, PYTHONPATH=str(tmp_path)).returncode == 0
    audio = run("denoise", "in.wav", "out.wav", "--noise-var=1", PYTHONPATH=str(tmp_path))
    assert (audio.returncode, b"need the library libsndfile" in audio.stderr) == (2, True)


def test_a_fault_of_ours_is_not_taken_for_a_failed_check(monkeypatch):
    monkeypatch.setattr(gate, "check", lambda *_, **__: 1 / 0)
    outcome = CliRunner().invoke(main, QUICK_CHECK)
    assert (outcome.exit_code, "ZeroDivisionError" in outcome.stderr) == (3, True)
