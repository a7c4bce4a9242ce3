import pytest

from firproof.results import Report, Result, Status


@pytest.mark.parametrize(
    ("statuses", "ok"),
    [
        ("passed", True),
        ("passed skipped expected-failure", True),
        ("", False),
        ("skipped expected-failure", False),
        ("passed failed", False),
        ("passed inconclusive", False),
    ],
)
def test_a_report_is_ok_only_if_something_held_and_nothing_went_wrong(statuses, ok):
    report = Report("title", [Result("id", Status(status), "") for status in statuses.split()])
    assert report.ok is bool(report) is ok
