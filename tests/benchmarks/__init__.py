import os

# A benchmark times warm calls, so its first call must leave machine code behind.
os.environ.setdefault("THEORYTOOLS_ALWAYS_COMPILE", "1")
