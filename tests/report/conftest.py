import pytest

from firproof.exhibits import Code, Curve, Equation, Graph, HeatMap, Plot, Table, Text
from firproof.results import Report, Result, Status


@pytest.fixture(scope="session")
def awkward():
    """Text that would be markup, or an error, in some form of report."""
    return "<img src=x>\"'&amp;]]>[/b]:x:{{7}}$\\bad$\x1b[2J\x00\udce9\ufffe\u202e日本"


@pytest.fixture(scope="session")
def escaped():
    return "<img src=x>\"'&amp;]]>[/b]:x:{{7}}$\\bad$\\x1b[2J\\x00\\udce9\\ufffe\\u202e日本"


@pytest.fixture(scope="session")
def awkward_report(awkward):
    """`awkward` in every place that takes text."""
    text = awkward
    exhibits = [
        Text(text, text),
        Code(text, text),
        Equation(text, "a=b", text),
        Table([text], [[text]], text),
        Plot(text, text, text, [Curve(text, [1, 2], [3, 4])]),
        HeatMap(text, text, text, [text], [text], [[1.0]], (0, 1)),
        Graph(text, [(text, "other")]),
    ]
    result = Result(text, Status.FAILED, text, text, {text: text}, {text: [text]}, exhibits)
    return Report(text, [result], scope=text)


@pytest.fixture
def mixed():
    """One result of each status."""
    return Report(
        "A run",
        [
            Result("holds", Status.PASSED, "σ² is fine", "refuted", details=[Text("all is well")]),
            Result(
                "breaks",
                Status.FAILED,
                "too large",
                figures={"ratio": float("inf")},
                counterexample={"y": [0.1, 2], "order": 1},
                details=[Code("f([0.1, 2], 1)", "Reproduce")],
            ),
            Result("unsure", Status.INCONCLUSIVE, "too few runs"),
            Result("unfit", Status.SKIPPED, "not a stream"),
            Result("known", Status.EXPECTED_FAILURE, "overflows"),
        ],
        seed=7,
        scope="orders 1 to 4",
        findings=[Text("the headline")],
    )
