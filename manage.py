#!/usr/bin/env python
"""The `crisismark` command, run from a checkout."""

from annotate.site.cli import main

if __name__ == "__main__":
    main()
