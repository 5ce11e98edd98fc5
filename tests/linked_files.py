"""Files of mentions, linked or not, and the commands that read them."""

import json
from io import StringIO

from django.core.management import call_command

from annotate.queries.access import find_project
from tests.places import nominatim_result


def run(*arguments):
    """What the command prints, on both streams."""
    out, errors = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=errors)
    return out.getvalue(), errors.getvalue()


def links_project(*options):
    run("create_project", "places", "--kind", "links", *options)
    run("configure", "places", "--set", "audit_share=0")
    return find_project("places")


def town(name, lat, lon, osm_id=1):
    box = [str(edge) for edge in (lat - 0.1, lat + 0.1, lon - 0.1, lon + 0.1)]
    where = {"lat": str(lat), "lon": str(lon), "boundingbox": box, "address": {"town": name, "country_code": "us"}}
    sort = {"category": "place", "type": "town", "place_rank": 16, "extratags": {}}
    return nominatim_result(osm_id=osm_id, display_name=f"{name}, United States", **where, **sort)


def write_posts(path, *posts):
    """A post is its text, with each mention in [brackets], or that and the `osm_json` of its mentions."""
    lines = []
    for number, post in enumerate(posts):
        marked, *results = [post] if isinstance(post, str) else post
        text, mentions = "", []
        for at, piece in enumerate(marked.replace("]", "[").split("[")):
            if at % 2:
                offsets = {"start_offset": len(text), "end_offset": len(text + piece)}
                link = {"osm_json": results.pop(0)} if results else {}
                mentions.append({"text": piece, "type": "City/town", **offsets, **link})
            text += piece
        lines.append(json.dumps({"tweet_id": f"{path.stem}{number}", "text": text, "location_mentions": mentions}))
    path.write_text("\n".join(lines))
    return path
