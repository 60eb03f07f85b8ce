"""From PyTorch code to a workload with a tensor program.

recording.py, result.py  what users call
modes.py, tracer.py      see what PyTorch does; origins.py finds the user's line for it
translator.py            an operation to statements, by rules.py and aten.tensor or decompositions/
memory.py                which variable holds the values of each of PyTorch's storages
program.py, layout.py    statements, variables and views
rounding.py              how far a float may be from PyTorch's
ties.py, audit.py        which choices that could turn, and which it does
workload.py              writes the files
"""
