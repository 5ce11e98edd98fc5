"""Pictures and video: what posts name, the files behind the names, and what a model says of them."""

from django.db import models
from django.db.models import Q

from annotate.models.imports import Import
from annotate.models.posts import Post
from annotate.models.projects import Project

CAPTION_MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
CAPTION_PROMPT = "Describe this picture in one short sentence."
EXPLANATION_PROMPT = "Does this picture show damage, or people who need help? Say why in one sentence."


class Medium(models.Model):
    """A picture or a clip, encoded anew without its metadata. It is stored once, however many posts carry it."""

    digest = models.CharField(max_length=64, unique=True)  # SHA-256 of the file as it came.
    file = models.FileField()
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    seconds = models.FloatField(null=True)  # None for a picture.
    scenes = models.JSONField(default=list)  # Of a clip: [second, `Frame.number`] wherever the picture changes.


class Frame(models.Model):
    """What a captioning model is shown: a small copy of a picture, or a keyframe of a clip."""

    medium = models.ForeignKey(Medium, models.CASCADE, related_name="frames")
    number = models.PositiveSmallIntegerField()
    file = models.FileField()
    digest = models.CharField(max_length=64, db_index=True)  # SHA-256 of `file`.
    likeness = models.CharField(max_length=16, blank=True)  # Its perceptual hash. A featureless frame has none.


class Caption(models.Model):
    """Model-written. It is kept by content, so that projects and files with the same frame share it."""

    digest = models.CharField(max_length=64)  # `Frame.digest`.
    recipe = models.CharField(max_length=16)  # Stands for the model and the prompt.
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["digest", "recipe"], name="one_caption_per_recipe")]


class Attachment(models.Model):
    """A picture or clip that a post names. It has no medium until a usable file of that name is given."""

    post = models.ForeignKey(Post, models.CASCADE, related_name="attachments", db_index=False)
    name = models.CharField(max_length=1000)  # As the file of posts gave it. Never fetched, and only leads see it.
    by_id = models.BooleanField(default=False)  # The post did not name it: the file is called after the post.
    upload = models.ForeignKey(Import, models.SET_NULL, null=True, related_name="attachments")
    medium = models.ForeignKey(Medium, models.PROTECT, null=True, related_name="attachments")
    problem = models.CharField(max_length=400, blank=True)  # Why the last file of that name was of no use.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post", "name"], name="one_attachment_per_name")]
        indexes = [models.Index(fields=["post"], condition=Q(medium__isnull=False), name="attachment_stored")]


class MediaSettings(models.Model):
    """A project that has no row has the defaults."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    distressing = models.BooleanField(default=False)
    captioning = models.BooleanField(default=True)
    model = models.CharField(max_length=500, default=CAPTION_MODEL)
    prompt = models.TextField(max_length=4000, default=CAPTION_PROMPT)
    explaining = models.BooleanField(default=False)
    explanation_prompt = models.TextField(max_length=4000, default=EXPLANATION_PROMPT)


class MediaUpload(models.Model):
    """A zip, picture or clip that a lead gave the Media page, and the report on it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="media_uploads")
    created_at = models.DateTimeField(auto_now_add=True)
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads", blank=True)  # Only until it is read.
    reached = models.PositiveIntegerField(default=0)  # The last `Attachment` that has been looked for in it.
    stored = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
