"""What compiled searches run on: compilation, threads, bitsets and hash tables."""
