"""Seeded inputs, and timings of the product beside its alternatives."""
