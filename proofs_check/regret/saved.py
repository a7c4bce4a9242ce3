"""Reading back the worst cases that a JSON report holds."""

import json
from pathlib import Path

from firproof.parameters import InputError
from firproof.proofs_check.regret.case import Case

FORMAT = 1


def saved_cases(path: str | Path) -> list[Case]:
    """From a report that `firproof regret` or `firproof verify` wrote with --json."""
    try:
        report = json.loads(Path(path).read_bytes())
        if report["format"] != FORMAT:
            raise InputError(f"its format is {report['format']!r}, and only {FORMAT} is known")
        cases = [
            Case.from_record(saved["case"])
            for result in report["results"]
            for saved in result.get("figures", {}).get("worst_cases", ())
        ]
    except KeyError as error:
        raise InputError(f"cannot replay {path}: the key {error} is missing") from None
    except (TypeError, AttributeError, OverflowError, RecursionError):
        raise InputError(f"cannot replay {path}: it is not laid out as a report") from None
    except json.JSONDecodeError as error:
        raise InputError(f"cannot replay {path}: it is not JSON: {error}") from None
    except ValueError as error:
        raise InputError(f"cannot replay {path}: {error}") from None
    if not cases:
        raise InputError(f"cannot replay {path}: it holds no worst cases")
    return cases
