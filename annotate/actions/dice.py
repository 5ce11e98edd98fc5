"""The source of every random choice in handing out work. A simulation seeds it."""

from random import Random

dice = Random()
