"""What the Python tests and the benchmarks share: Pirogue's binding, real Paddle, and how they are compared."""
