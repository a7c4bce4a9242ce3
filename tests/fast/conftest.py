import pytest

from firproof import fast


@pytest.fixture(params=["off", "on"], ids=["numpy", "numba"])
def jit(request):
    fast.set_jit(request.param)
    yield
    fast.set_jit("auto")
