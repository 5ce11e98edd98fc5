"""The operations, by subject. Every module here is loaded, and its docstring heads its part of the reference."""
