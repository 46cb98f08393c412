"""Dynamic programming on score vectors, for games in which the best total counts."""
