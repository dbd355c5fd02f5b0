import pytest
from giron.models.training.metrics import boundary_errors


def test_boundary_errors_on_a_worked_example():
    # Eight utterances in two segments: a window of 2, in 6 places, of which 2 span the boundary.
    assert boundary_errors([0, 4], [0, 4], 8) == (0, 0)
    assert boundary_errors([0, 4], [0], 8) == pytest.approx((2 / 6, 2 / 6))
    assert boundary_errors([0, 4], [0, 4, 5], 8) == pytest.approx((1 / 6, 2 / 6))
