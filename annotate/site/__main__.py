"""Lets `serve` start its workers with the interpreter that it runs on."""

from annotate.site.cli import main

main()
