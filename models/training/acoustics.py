"""Makes clean speech sound like speech in a room."""

import numpy as np
from scipy import fft
from scipy.signal import fftconvolve

from ..audio import RATE, Floats


def reverberate(samples: Floats, seconds: float, direct_db: float, random: np.random.Generator) -> Floats:
    """`seconds` is the time that the echo takes to fall by 60 dB; `direct_db` the direct sound's lead over it."""
    times = np.arange(round(seconds * RATE)) / RATE
    response = random.normal(size=len(times)) * np.exp(-6.9 * times / seconds)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    return fftconvolve(samples, response.astype(np.float32))[: len(samples)]


def colour(samples: Floats, spread_db: float, random: np.random.Generator) -> Floats:
    """Applies a random smooth frequency response, as another microphone would."""
    size = fft.next_fast_len(len(samples), real=True)
    spectrum = np.asarray(fft.rfft(samples, size))
    knots = random.normal(0, spread_db, random.integers(3, 14))
    gains = np.interp(np.linspace(0, 1, len(spectrum)) ** 0.5, np.linspace(0, 1, len(knots)), knots)
    return np.asarray(fft.irfft(spectrum * (10 ** (gains / 20)).astype(np.float32), size))[: len(samples)]


def add_noise(samples: Floats, snr_db: float, random: np.random.Generator) -> Floats:
    noise = colour(random.standard_normal(len(samples), np.float32), 10, random)
    return (samples + noise * (samples.std() / noise.std() * 10 ** (-snr_db / 20))).astype(np.float32)
