"""The decoder study: simulates bit-flipping decoders on the host."""
