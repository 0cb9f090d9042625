"""Whole models, against Paddle."""
