"""The places that a project adds to the built-in ones."""

from django.db import models

from annotate.models.projects import Project


class PlaceSource(models.Model):
    """A file of places, or the places that came with imported links."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="place_sources", db_index=False)
    name = models.CharField(max_length=255)
    format = models.CharField(max_length=40)
    place_count = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_place_source_per_name")]


class ProjectPlace(models.Model):
    """It belongs to the first source that held it. Answers keep a copy of it, so it can be removed."""

    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    source = models.ForeignKey(PlaceSource, models.CASCADE, related_name="places")
    identifier = models.CharField(max_length=60)
    snapshot = models.JSONField()  # A `learning.links.place.Place`, of which search reads the next four.
    type = models.CharField(max_length=4)
    prominence = models.FloatField()
    lat = models.FloatField()
    lon = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "identifier"], name="one_place_per_identifier")]


class PlaceName(models.Model):
    """A key that a place is found by. It goes with its source, so its other references need no index."""

    project = models.ForeignKey(Project, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    source = models.ForeignKey(PlaceSource, models.CASCADE, related_name="names")
    place = models.ForeignKey(ProjectPlace, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)
    # Bytes sort alike in every database and locale, which makes a prefix a range.
    key = models.BinaryField()
    sound = models.BinaryField()
    form = models.PositiveSmallIntegerField()  # A `queries.gazetteer.spelling.Form`.
    shelf = models.IntegerField()  # See `queries.gazetteer.added.shelf_of`.

    class Meta:
        indexes = [
            models.Index(fields=["project", "key"], name="place_names_by_key"),
            models.Index(fields=["project", "shelf", "key"], name="place_names_by_shelf"),
            models.Index(fields=["project", "sound", "shelf"], name="place_names_by_sound"),
        ]
