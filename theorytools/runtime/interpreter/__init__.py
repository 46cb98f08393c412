"""Running a kernel's own bytecode in Python, so that a small call need not wait for the compiler.

Neither Python's arithmetic nor NumPy's is Numba's. So the bytecode is given other constants,
globals and arguments, which compute as machine code does:

``numbers``
    Integers, floats and truth values.
``arrays``
    Arrays of them, and the journal of what a call has overwritten.
``library``
    The intrinsics, and the functions of Python and NumPy that kernels use.
``calls``
    Gives these to a kernel, and runs it.

Each lists what it allows, and raises an exception on anything else. The call is then undone, and
the kernel is compiled. So a kernel that uses something new costs a wait, and never an answer.
"""
