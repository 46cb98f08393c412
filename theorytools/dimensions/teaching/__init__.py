"""The teaching dimensions."""
