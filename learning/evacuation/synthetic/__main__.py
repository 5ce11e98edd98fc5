"""Writes a CSV of synthetic, labelled timelines."""

import json
from argparse import ArgumentParser
from pathlib import Path

from learning.evacuation.synthetic.authors import simulate_authors
from learning.evacuation.synthetic.files import write_csv
from learning.evacuation.synthetic.storm import Storm

parser = ArgumentParser(prog="python -m learning.evacuation.synthetic", description=__doc__)
parser.add_argument("output", type=Path)
parser.add_argument("--authors", type=int, default=200)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--unlabelled", action="store_true")
parser.add_argument("--zones", type=Path, metavar="FILE", help="also write the storm's zones, as GeoJSON")
options = parser.parse_args()
try:
    write_csv(options.output, simulate_authors(options.authors, options.seed), labelled=not options.unlabelled)
    if options.zones:
        options.zones.write_text(json.dumps({"type": "FeatureCollection", "features": Storm().zones}), "utf-8")
except OSError as error:
    parser.exit(1, f"{error}\n")
