"""A port as the paper's footnote 3 suggests it: A⁻¹ is kept up to date by Sherman–Morrison."""

import numpy as np


class Filter:
    def __init__(self, order, noise_var):
        self.noise_var = noise_var
        self.window = np.zeros(order)  # newest sample first
        self.inverse = np.eye(order)  # A⁻¹
        self.moment = np.zeros(order)  # Σ (Y_i·window − c)

    def process(self, chunk):
        estimates = np.empty(len(chunk))
        for t, sample in enumerate(chunk):
            self.window[1:] = self.window[:-1]
            self.window[0] = sample
            gain = self.inverse @ self.window
            estimates[t] = self.moment @ gain  # before this sample is learned
            self.inverse -= np.outer(gain, gain) / (1 + self.window @ gain)
            self.moment += sample * self.window
            self.moment[0] -= self.noise_var
        return estimates


def estimate(y, order, noise_var):
    return Filter(order, noise_var).process(y)
