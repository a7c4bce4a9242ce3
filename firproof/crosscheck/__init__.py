"""The cross-check: the fast filter and the denoiser against their references."""
