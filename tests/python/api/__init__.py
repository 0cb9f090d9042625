"""Pirogue's C API, and Paddle's over it."""
