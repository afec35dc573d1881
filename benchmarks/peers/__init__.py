"""Other ways to do the tutorial's job: drop bad rows, skip repeats, number, insert. None keeps rejects or a ledger.

Each runs as `python -m benchmarks.peers.NAME FILE`, with the variables that profiles.yml reads.
"""
