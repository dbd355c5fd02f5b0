import numpy as np
import pytest
from giron.models.audio import RATE, Recording, Resampler, read_audio, to_pcm
from giron.models.errors import GironError
from hypothesis import given
from hypothesis import strategies as st
from media import tone, write_audio


def pitch(samples):
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout"),
    [
        ("phone.wav", "pcm_mulaw", 8000, "mono"),
        ("会議 1.flac", "flac", 44100, "stereo"),
        ("memo.m4a", "aac", 44100, "mono"),
        ("call.webm", "libopus", 48000, "stereo"),
        ("talk.mp3", "mp3", 22050, "stereo"),
    ],
)
def test_containers_give_the_same_sound(tmp_path, name, codec, rate, layout):
    samples = read_audio(write_audio(tmp_path / name, tone(3), codec, rate, layout))
    assert len(samples) / RATE == pytest.approx(3, abs=0.1)
    assert pitch(samples) == pytest.approx(440, abs=1)


@given(st.sampled_from([8000, 11025, 16000, 22050, 44100, 48000, 96000]), st.integers(1, 5000))
def test_pieces_of_pcm_leave_no_seams(rate, size):
    pcm = to_pcm(tone(0.2, rate=rate))

    def resampled(step):
        resampler = Resampler()
        pieces = [resampler.convert_pcm(pcm[first : first + step], rate) for first in range(0, len(pcm), step)]
        return np.concatenate([*pieces, resampler.flush()])

    whole = resampled(len(pcm))
    assert len(whole) == pytest.approx(0.2 * RATE, abs=2)
    np.testing.assert_allclose(resampled(2 * size), whole, atol=1e-4)


def test_a_title_in_shift_jis_does_no_harm(tmp_path):
    title = "会議の録音".encode("shift_jis")
    data = write_audio(tmp_path / "a.wav", tone(1)).read_bytes()
    tag = data.index(b"Lavf")
    (tmp_path / "a.wav").write_bytes(data[:tag] + title + data[tag + len(title) :])
    assert len(read_audio(tmp_path / "a.wav")) == RATE


def test_blocks_have_the_length_asked_for(tmp_path):
    with Recording(write_audio(tmp_path / "a.wav", tone(2.5))) as recording:
        assert [len(block) for block in recording.blocks(1)] == [RATE, RATE, RATE // 2]


@pytest.mark.parametrize(("name", "codec"), [("a.wav", "pcm_s16le"), ("a.flac", "flac"), ("a.mp3", "mp3")])
def test_a_recording_that_was_cut_off_is_read_to_the_cut(tmp_path, name, codec):
    noise = np.random.default_rng(0).normal(0, 0.1, 20 * RATE)
    path = write_audio(tmp_path / name, noise, codec)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert len(read_audio(path)) / RATE == pytest.approx(10, abs=0.7)


def test_damage_in_the_middle_is_named_and_not_skipped(tmp_path):
    path = write_audio(tmp_path / "a.m4a", np.random.default_rng(0).normal(0, 0.1, 20 * RATE), "aac")
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 2] = bytes(len(data) // 2 - len(data) // 3)
    path.write_bytes(data)
    with pytest.raises(GironError, match=r"damaged at \d s"):
        read_audio(path)
