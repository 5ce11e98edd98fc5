"""Turns a file's own coordinates into longitudes and latitudes."""

from collections.abc import Callable

import numpy as np
from pyproj import CRS, Transformer
from pyproj.exceptions import ProjError

from annotate.errors import Refused
from annotate.wording import gettext as _
from learning.geography import Doubles


def from_epsg(code: int) -> Callable[[Doubles], Doubles]:
    return _to_degrees(
        lambda: CRS.from_epsg(code), _("EPSG:{code} is not a known coordinate system.").format(code=code)
    )


def from_prj(wkt: str) -> Callable[[Doubles], Doubles]:
    return _to_degrees(lambda: CRS.from_wkt(wkt), _("Its .prj file does not name a known coordinate system."))


def _to_degrees(system: Callable[[], CRS], unknown: str) -> Callable[[Doubles], Doubles]:
    try:
        transformer = Transformer.from_crs(system(), "EPSG:4326", always_xy=True)
    except ProjError:
        raise Refused(_("{unknown} Save the file in WGS 84.").format(unknown=unknown)) from None
    return lambda corners: np.column_stack(transformer.transform(corners[:, 0], corners[:, 1]))
