"""The dimensions of classes with many labels."""
