"""The parts of `make quality`. Each asks a running server what a client would, and scores the answers."""
