"""The programs and the model that ship in examples/."""
