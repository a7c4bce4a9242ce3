import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from firproof.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"
needs_compiler = pytest.mark.skipif(shutil.which("cc") is None, reason="needs a C compiler")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def status(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False).exit_code


def build(source, *flags):
    strict = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", "-O2", *strict, *flags, "-o", "port", EXAMPLES / source], check=True)


def test_python_port():
    shutil.copytree(EXAMPLES / "python", ".", dirs_exist_ok=True)
    printed = subprocess.check_output([sys.executable, "-m", "pytest", "-q"], text=True)
    assert "14 passed, 1 skipped" in printed


@needs_compiler
def test_c_port():
    check = "check --command './port {order} {noise_var}'"
    build("c/port.c")
    assert status(check) == 0
    build("c/port.c", "-DREAL=float")
    assert status(f"{check} --precision float32") == 0
    assert status(f"{check} --only start-up") == 1


@needs_compiler
@pytest.mark.parametrize(
    ("declared", "verdict"), [("", 0), ("--precision float32", 0), ("--ridge 1.001 --orders 2", 1)]
)
def test_a_board_and_its_capture_get_the_same_verdict(declared, verdict):
    assert status(f"vectors vectors.h {declared}") == status(f"vectors v.json {declared}") == 0
    build("c/board.c", "-I.")
    with Path("captured.txt").open("w") as captured:
        assert subprocess.run("./port", stdout=captured).returncode == verdict
    assert status("check --vectors v.json --outputs captured.txt") == verdict
