import numpy as np
from giron.agent.room import Room
from hypothesis import given, settings
from hypothesis import strategies as st


def bars(gain, gap_level, gap_is_speech, silent_for=0):
    """The group talks at `gain`, two seconds in three."""
    talking = np.concatenate([np.arange(3000) % 90 < 60, np.zeros(silent_for, bool)])
    levels = gain + np.where(talking, 0, gap_level) + np.random.default_rng(0).normal(0, 1, len(talking))
    return Room().bars(levels, talking | gap_is_speech) - gain


@settings(max_examples=12)
@given(st.floats(-70, 0))
def test_the_bar_lies_between_the_group_and_other_tables_however_long_the_group_is_silent(gain):
    assert -9 < bars(gain, -12, True, silent_for=10_000)[300:].min() <= bars(gain, -12, True)[-1] < -4


@given(st.floats(-70, 0), st.floats(-60, -5))
def test_where_the_gaps_hold_only_noise_nobody_is_too_quiet(gain, noise):
    assert np.isneginf(bars(gain, noise, False)).all()
