import pytest

from firproof.proofs_check.claims import audit


@pytest.fixture(scope="session")
def report():
    return audit()
