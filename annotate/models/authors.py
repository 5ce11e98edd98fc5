"""The authors of an event's posts, and what their movements show. Both are derived, and can be made again."""

from django.db import models

from annotate.models.items import Item
from annotate.models.posts import Event, Post
from annotate.models.projects import Project


class Author(models.Model):
    """One author in one event, as a project's settings see them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="authors", db_index=False)
    event = models.ForeignKey(Event, models.CASCADE, related_name="+", db_index=False)
    handle = models.CharField(max_length=200)  # `Post.author`. Only an identified export may show it.
    pseudonym = models.CharField(max_length=20)
    first_post = models.ForeignKey(Post, models.CASCADE, related_name="+")  # The first to be imported.
    # None outside the cohort, unless someone has worked on it: then the item stays, `withdrawn`.
    item = models.OneToOneField(Item, models.SET_NULL, null=True, related_name="author")

    basis = models.CharField(max_length=80, blank=True)  # A digest of what the rest was derived from; empty until then.
    siftings = models.PositiveIntegerField(
        default=0
    )  # How often the sieve may have changed its mind about their posts.
    post_count = models.PositiveIntegerField(default=0)
    relevant_count = models.PositiveIntegerField(default=0)
    cluster_count = models.PositiveIntegerField(default=0)
    home_lat = models.FloatField(null=True)
    home_lon = models.FloatField(null=True)
    zone = models.TextField(blank=True)  # The name of the evacuation zone that holds the home. Empty if none does.
    farthest_km = models.FloatField(null=True)  # From that home, in the days around onset that the model reads.
    time_zone = models.CharField(max_length=64, default="UTC")

    # Posts whose position cannot be used, by the reason.
    no_point = models.PositiveIntegerField(default=0)
    box_only = models.PositiveIntegerField(default=0)
    zero = models.PositiveIntegerField(default=0)
    swapped = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "event", "handle"], name="one_author_per_handle")]

    @property
    def home(self) -> tuple[float, float] | None:
        return None if self.home_lat is None or self.home_lon is None else (self.home_lat, self.home_lon)


class Track(models.Model):
    """What is known of each of an author's posts. It stands apart from `Author` because it can be long."""

    author = models.OneToOneField(Author, models.CASCADE, primary_key=True, related_name="track")
    posts = models.JSONField()  # Their ids, in order of time. The next three lists run beside this one.
    fixes = models.JSONField()  # Whether a post's position can be used, or why not.
    memberships = models.JSONField()  # A post's place in `clusters`, or -1.
    relevant = models.JSONField()  # 1 or 0.
    clusters = models.JSONField()  # Each a `learning.evacuation.movement.Cluster`. The home, if any, is the first.
    centre = models.JSONField(null=True)  # The event's, as it was taken in telling swapped coordinates.
    suggestions = models.JSONField(default=dict)  # Each label as a model would suggest it, for a gold question.
