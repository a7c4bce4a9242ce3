"""A causal denoiser that is safe on real recordings and needs only the noise level."""

from firproof.denoiser.stream import Denoiser, denoise

__all__ = ["Denoiser", "denoise"]
