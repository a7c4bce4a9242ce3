import numpy as np
import pytest

from firproof.files import open_signal, read_column, read_signal, reading, write_like
from firproof.parameters import InputError

CHANNELS = np.arange(10.0).reshape(2, 5)


@pytest.fixture
def saved(tmp_path):
    def save(array):
        np.save(tmp_path / "in.npy", array)
        return tmp_path / "in.npy"

    return save


@pytest.mark.parametrize("dtype", ["<f8", ">f4", "<i2", "u1"])
@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (CHANNELS, CHANNELS),
        (CHANNELS.T, CHANNELS),
        (CHANNELS.T.copy(), CHANNELS),
        (CHANNELS[0], CHANNELS[:1]),
        (CHANNELS[:1], CHANNELS[:1]),
        (CHANNELS[:1].T, CHANNELS[:1]),
    ],
)
def test_time_is_the_longer_axis_and_the_shape_is_kept(saved, tmp_path, array, expected, dtype):
    path = saved(array.astype(dtype))
    samples = read_signal(path).samples
    np.testing.assert_array_equal(samples, expected, strict=True)
    write_like(open_signal(path), tmp_path / "out.npy", [samples[:, :2] / 2, samples[:, 2:] / 2])
    halved = (array / 2).astype(np.float32 if dtype == ">f4" else np.float64)
    np.testing.assert_array_equal(np.load(tmp_path / "out.npy"), halved, strict=True)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.array([1j, 2]), "complex128"),
        (np.array(["1"]), "real numbers"),
        (np.zeros(2, [("t", float), ("y", float)]), "real numbers"),
        (np.zeros(0), "no samples"),
        (np.float64(1), "one or two axes"),
        (np.zeros((2, 3, 4)), "one or two axes"),
        (np.zeros((3, 3)), "either axis could be time"),
        (np.zeros((1025, 1026), "u1"), "the limit is 1,024"),
        (np.array([0, 1, np.inf]), "index 2 is inf"),
    ],
)
def test_an_array_that_is_no_signal_is_refused(saved, array, message):
    with pytest.raises(InputError, match=message):
        read_signal(saved(array))


def test_nothing_is_unpickled(saved, tmp_path):
    witness = tmp_path / "unpickled"

    class Witness:
        def __reduce__(self):
            return witness.touch, ()

    path = saved(np.array([Witness()]))
    with pytest.raises(InputError, match="not an NPY file of numbers"):
        read_signal(path)
    assert not witness.exists()
    np.load(path, allow_pickle=True)
    assert witness.exists()


def test_a_file_cut_anywhere_or_holding_two_arrays_is_refused(saved):
    path = saved(CHANNELS)
    whole = path.read_bytes()
    for size in range(1, len(whole)):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="truncated"):
            read_signal(path)
    path.write_bytes(whole * 2)
    with pytest.raises(InputError, match="one array to a file"):
        read_signal(path)


def test_a_column_may_hold_nan_but_is_one_signal(saved):
    np.testing.assert_array_equal(read_column(saved([1, np.nan])), [1, np.nan])
    np.testing.assert_array_equal(read_column(saved(CHANNELS), 2), CHANNELS[1])
    with pytest.raises(InputError, match="2 channels"):
        read_column(saved(CHANNELS))


def test_too_many_samples_for_memory_are_refused(saved, monkeypatch):
    monkeypatch.setattr(reading, "MAX_SAMPLES_IN_MEMORY", 9)
    with pytest.raises(InputError, match="10 samples, and the limit is 9"):
        read_signal(saved(CHANNELS))
