import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ModelVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("encoder", models.CharField(max_length=500)),
                ("examples", models.PositiveIntegerField()),
                ("clock", models.PositiveBigIntegerField()),
                ("answer_count", models.PositiveIntegerField()),
                ("seconds", models.FloatField(default=0)),
                ("file", models.FileField(blank=True, max_length=300, upload_to="models")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "get_latest_by": "number",
            },
        ),
        migrations.CreateModel(
            name="OnlineReply",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("places", models.JSONField()),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="OnlineTurn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("free_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                ("name", models.CharField(max_length=300, primary_key=True, serialize=False)),
                ("queue", models.CharField(choices=[("fast", "Fast"), ("heavy", "Heavy")], max_length=10)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("flood", "Flood"),
                            ("earthquake", "Earthquake"),
                            ("storm", "Storm"),
                            ("wildfire", "Wildfire"),
                            ("explosion", "Explosion"),
                            ("epidemic", "Epidemic"),
                            ("other", "Other"),
                        ],
                        default="other",
                        max_length=20,
                    ),
                ),
                ("onset", models.DateTimeField(blank=True, null=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("synthetic", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(blank=True, upload_to="uploads")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("uploaded", "Not yet confirmed"),
                            ("running", "Importing"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="uploaded",
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("event_name", models.CharField(blank=True, max_length=200)),
                ("posts_only", models.BooleanField(default=False)),
                ("encoding", models.CharField(blank=True, max_length=40)),
                ("date_order", models.CharField(blank=True, max_length=3)),
                ("format", models.CharField(blank=True, max_length=40)),
                ("unit", models.CharField(default="line", max_length=10)),
                ("rows", models.PositiveIntegerField(default=0)),
                ("added", models.PositiveIntegerField(default=0)),
                ("parts", models.PositiveIntegerField(default=0)),
                ("variants", models.PositiveIntegerField(default=0)),
                ("decisions", models.PositiveIntegerField(default=0)),
                ("annotations", models.PositiveIntegerField(default=0)),
                ("rejected", models.PositiveIntegerField(default=0)),
                ("notes", models.PositiveIntegerField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.event"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportProblem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("line", models.PositiveIntegerField()),
                ("rejected", models.BooleanField()),
                ("cause", models.TextField()),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="problems", to="annotate.import"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Annotator"), (2, "Reviewer"), (3, "Lead")])),
                ("expert", models.BooleanField(default=False)),
                ("active", models.BooleanField(default=True)),
                ("excluded", models.BooleanField(default=False)),
                (
                    "standing",
                    models.CharField(
                        choices=[("new", "Not yet qualified"), ("qualified", "Qualified"), ("paused", "Paused")],
                        default="new",
                        max_length=10,
                    ),
                ),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                ("left_at", models.DateTimeField(null=True)),
                ("answer_count", models.PositiveIntegerField(default=0)),
                ("trust", models.FloatField(default=0.8)),
                ("checks", models.PositiveIntegerField(default=0)),
                ("checked_after", models.PositiveBigIntegerField(default=0)),
                ("traps", models.PositiveIntegerField(default=0)),
                ("traps_accepted", models.PositiveIntegerField(default=0)),
                ("reliability", models.JSONField(default=dict)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(blank=True, default="", max_length=40)),
                ("subject", models.JSONField(null=True)),
                ("fed", models.BooleanField(default=False)),
                ("withdrawn", models.BooleanField(default=False)),
                (
                    "sharing",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "None"),
                            ("awaited", "Awaited"),
                            ("due", "Due"),
                            ("offered", "Offered"),
                            ("late", "Late"),
                        ],
                        default="",
                        max_length=10,
                    ),
                ),
                ("apart", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("fresh", "Not started"),
                            ("started", "In progress"),
                            ("disputed", "Disputed"),
                            ("escalated", "Escalated"),
                            ("decided", "Decided"),
                        ],
                        default="fresh",
                        max_length=10,
                    ),
                ),
                ("vacancies", models.PositiveSmallIntegerField(default=0)),
                ("changed", models.PositiveBigIntegerField(default=0)),
                ("audit", models.BooleanField(default=False)),
                ("gold", models.BooleanField(default=False)),
                ("flagged", models.BooleanField(default=False)),
                ("draw", models.FloatField()),
                ("fingerprint", models.BigIntegerField()),
                ("repeat", models.BooleanField(default=False)),
                ("rank", models.PositiveIntegerField(null=True)),
                ("suggestion", models.JSONField(null=True)),
                ("options", models.JSONField(null=True)),
                ("confidence", models.FloatField(null=True)),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotate.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Annotation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("ranked", "Picked by the model"),
                            ("unranked", "Next in the pool"),
                            ("audit", "Drawn at random, shown blind"),
                            ("overlap", "A further opinion"),
                            ("quiz", "Quiz question"),
                            ("gold", "Hidden gold question"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("suggestion", models.JSONField(null=True)),
                ("trap", models.BooleanField(default=False)),
                ("answer", models.JSONField(null=True)),
                ("flag", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(default=1)),
                ("seconds", models.FloatField(default=0)),
                ("extra", models.BooleanField(default=False)),
                ("score", models.FloatField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotations",
                        to="annotate.item",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="annotations", to="annotate.member"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotate.modelversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("commented", "commented"),
                            ("escalated", "escalated it to an expert"),
                            ("returned", "returned it to reviewers"),
                            ("reopened", "reopened it"),
                            ("unflagged", "cleared the flag"),
                            ("declined", "declined a fix"),
                            ("parted", "kept it apart from its namesakes"),
                            ("rejoined", "let it share with its namesakes again"),
                        ],
                        max_length=10,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="annotate.item"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PastDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("answer", models.JSONField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("single", "One answer"),
                            ("agreed", "Agreed"),
                            ("voted", "Voted"),
                            ("adjudicated", "Adjudicated"),
                            ("imported", "Imported"),
                            ("propagated", "Propagated"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reasons", models.JSONField(default=list)),
                ("unruled", models.JSONField(null=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="past_decisions", to="annotate.item"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("external_id", models.CharField(max_length=200)),
                ("variant", models.PositiveIntegerField(default=0)),
                ("text", models.TextField()),
                ("folded", models.TextField()),
                ("posted_at", models.DateTimeField(null=True)),
                ("author", models.CharField(blank=True, max_length=200)),
                ("reply_to", models.CharField(blank=True, max_length=200)),
                ("lat", models.FloatField(null=True)),
                ("lon", models.FloatField(null=True)),
                ("extra", models.JSONField(default=dict)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="posts",
                        to="annotate.event",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="post",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="items", to="annotate.post"
            ),
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(max_length=80, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("kind_name", models.CharField(max_length=40)),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("ar", "Arabic"), ("zh", "Chinese"), ("multi", "Mixed")],
                        default="en",
                        max_length=10,
                    ),
                ),
                ("labels", models.JSONField()),
                ("guideline", models.TextField(blank=True, max_length=100000)),
                ("encoder", models.CharField(blank=True, max_length=500)),
                (
                    "audit_share",
                    models.FloatField(
                        default=0.1,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("show_handles", models.BooleanField(default=False)),
                ("judge_features", models.BooleanField(default=True)),
                ("fed_until", models.PositiveBigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "overlap",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "overlap_share",
                    models.FloatField(
                        default=1.0,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "max_overlap",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "min_agreement",
                    models.FloatField(
                        default=0.8,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                (
                    "min_confidence",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3),
                        ],
                    ),
                ),
                ("lean", models.BooleanField(default=False)),
                (
                    "merge_rule",
                    models.CharField(
                        choices=[("majority", "Majority"), ("idrisi", "Idrisi"), ("weighted", "Weighted")],
                        default="majority",
                        max_length=20,
                    ),
                ),
                (
                    "hold_minutes",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1440),
                        ],
                    ),
                ),
                (
                    "quiz_length",
                    models.PositiveSmallIntegerField(
                        default=0, validators=[django.core.validators.MaxValueValidator(100)]
                    ),
                ),
                (
                    "gold_share",
                    models.FloatField(
                        default=0.05,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                (
                    "min_trust",
                    models.FloatField(
                        default=0.7,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1),
                        ],
                    ),
                ),
                ("item_count", models.PositiveIntegerField(default=0)),
                ("decided_count", models.PositiveIntegerField(default=0)),
                ("disputed_count", models.PositiveIntegerField(default=0)),
                ("answer_count", models.PositiveIntegerField(default=0)),
                ("clock", models.PositiveBigIntegerField(default=0)),
                ("events", models.ManyToManyField(related_name="projects", to="annotate.event")),
                (
                    "feed",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="fed_projects",
                        to="annotate.project",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="PlaceUpload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(blank=True, upload_to="uploads")),
                ("encoding", models.CharField(blank=True, max_length=40)),
                ("report", models.JSONField(null=True)),
                ("error", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="place_uploads", to="annotate.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlaceSource",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("format", models.CharField(max_length=40)),
                ("place_count", models.PositiveIntegerField(default=0)),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="place_sources",
                        to="annotate.project",
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.AddField(
            model_name="modelversion",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="versions",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="members",
                to="annotate.project",
            ),
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=40)),
                ("key", models.CharField(blank=True, max_length=100)),
                ("queue", models.CharField(choices=[("fast", "Fast"), ("heavy", "Heavy")], max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[("queued", "Queued"), ("running", "Running"), ("done", "Done"), ("failed", "Failed")],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("again", models.BooleanField(default=False)),
                ("attempt", models.PositiveBigIntegerField(default=0)),
                ("crashes", models.PositiveSmallIntegerField(default=0)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("done", models.PositiveBigIntegerField(default=0)),
                ("total", models.PositiveBigIntegerField(default=0)),
                ("activity", models.CharField(blank=True, max_length=200)),
                ("error", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="annotate.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="items", to="annotate.project"
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("role", models.PositiveSmallIntegerField(choices=[(1, "Annotator"), (2, "Reviewer"), (3, "Lead")])),
                ("uses_left", models.PositiveIntegerField()),
                ("expires_at", models.DateTimeField()),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="invitations", to="annotate.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="import",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="annotate.project"
            ),
        ),
        migrations.CreateModel(
            name="EventArea",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("box", models.JSONField()),
                ("centres", models.JSONField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.event"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="areas",
                        to="annotate.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Contribution",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", models.CharField(max_length=200)),
                ("counts", models.JSONField(default=dict)),
                ("concern", models.FloatField(default=0)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="contributions",
                        to="annotate.item",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "topic",
                    models.CharField(
                        choices=[
                            ("progress", "Progress"),
                            ("model", "Model"),
                            ("held", "Held"),
                            ("job", "Job"),
                            ("settings", "Settings"),
                            ("members", "Members"),
                        ],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProjectPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("identifier", models.CharField(max_length=60)),
                ("snapshot", models.JSONField()),
                ("type", models.CharField(max_length=4)),
                ("prominence", models.FloatField()),
                ("lat", models.FloatField()),
                ("lon", models.FloatField()),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="annotate.project",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="places", to="annotate.placesource"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PlaceName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BinaryField()),
                ("sound", models.BinaryField()),
                ("form", models.PositiveSmallIntegerField()),
                ("shelf", models.IntegerField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="names", to="annotate.placesource"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="annotate.project",
                    ),
                ),
                (
                    "place",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="annotate.projectplace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("number", models.PositiveIntegerField()),
                ("answer", models.JSONField(null=True)),
                ("flag", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "annotation",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="annotate.annotation",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("label", models.TextField()),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.event",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rulings", to="annotate.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scope", models.CharField(max_length=200)),
                ("counts", models.JSONField(default=dict)),
                ("concern", models.FloatField(default=0)),
                (
                    "facet",
                    models.CharField(
                        choices=[
                            ("all", "All"),
                            ("event", "Event"),
                            ("day", "Day"),
                            ("person", "Person"),
                            ("pair", "Pair"),
                            ("sight", "Sight"),
                            ("cell", "Cell"),
                            ("name", "Name"),
                            ("audit", "Audit"),
                            ("pace", "Pace"),
                            ("effort", "Effort"),
                        ],
                        max_length=10,
                    ),
                ),
                ("items", models.PositiveIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotate.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("answer", models.JSONField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("single", "One answer"),
                            ("agreed", "Agreed"),
                            ("voted", "Voted"),
                            ("adjudicated", "Adjudicated"),
                            ("imported", "Imported"),
                            ("propagated", "Propagated"),
                        ],
                        max_length=12,
                    ),
                ),
                ("reasons", models.JSONField(default=list)),
                ("unruled", models.JSONField(null=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="decision",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="followers",
                        to="annotate.item",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("old", models.JSONField(null=True)),
                ("new", models.JSONField()),
                ("open", models.BooleanField(default=True)),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="corrections", to="annotate.item"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sent_back", to="annotate.item"
                    ),
                ),
                (
                    "made_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="annotate.member",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(condition=models.Q(("open", True)), fields=["item"], name="correction_open")],
            },
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("ranked", "Picked by the model"),
                            ("unranked", "Next in the pool"),
                            ("audit", "Drawn at random, shown blind"),
                            ("overlap", "A further opinion"),
                            ("quiz", "Quiz question"),
                            ("gold", "Hidden gold question"),
                            ("imported", "Imported"),
                        ],
                        max_length=10,
                    ),
                ),
                ("suggestion", models.JSONField(null=True)),
                ("trap", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="annotate.item",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="holds", to="annotate.member"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="annotate.modelversion",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("item", "member"), name="one_hold_per_person")],
            },
        ),
        migrations.AddIndex(
            model_name="annotation",
            index=models.Index(fields=["member", "reason"], name="annotation_reasons"),
        ),
        migrations.AddConstraint(
            model_name="annotation",
            constraint=models.UniqueConstraint(fields=("item", "member"), name="one_annotation_per_person"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["event", "reply_to"], name="post_replies"),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("event", "external_id", "variant"), name="one_post_per_id"),
        ),
        migrations.AddConstraint(
            model_name="placesource",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_place_source_per_name"),
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_membership"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(fields=("project", "name", "key"), name="one_job_per_key"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "id"], name="items_in_order"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "state", "repeat", "draw"], name="item_pool"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "fingerprint"], name="item_copies"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "changed"], name="item_changes"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "sharing", "fingerprint"], name="item_sharing"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["project", "state", "fingerprint"], name="item_names"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("rank__isnull", False)), fields=["project", "rank"], name="item_queue"
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(condition=models.Q(("vacancies__gt", 0)), fields=["project", "id"], name="item_vacant"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(condition=models.Q(("gold", True)), fields=["project", "draw"], name="item_gold"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(condition=models.Q(("flagged", True)), fields=["project", "id"], name="item_flagged"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("version", None)),
                fields=["project", "state", "repeat", "draw"],
                name="item_unscored",
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("post", "project", "key"), name="one_item_per_key"),
        ),
        migrations.AddConstraint(
            model_name="eventarea",
            constraint=models.UniqueConstraint(fields=("project", "event"), name="one_area_per_event"),
        ),
        migrations.AddIndex(
            model_name="contribution",
            index=models.Index(fields=["project", "scope", "-concern", "item"], name="contribution_concerns"),
        ),
        migrations.AddConstraint(
            model_name="contribution",
            constraint=models.UniqueConstraint(fields=("item", "scope"), name="one_contribution_per_scope"),
        ),
        migrations.AddConstraint(
            model_name="projectplace",
            constraint=models.UniqueConstraint(fields=("project", "identifier"), name="one_place_per_identifier"),
        ),
        migrations.AddIndex(
            model_name="placename",
            index=models.Index(fields=["project", "key"], name="place_names_by_key"),
        ),
        migrations.AddIndex(
            model_name="placename",
            index=models.Index(fields=["project", "shelf", "key"], name="place_names_by_shelf"),
        ),
        migrations.AddIndex(
            model_name="placename",
            index=models.Index(fields=["project", "sound", "shelf"], name="place_names_by_sound"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("annotation", "key"), name="one_revision_per_key"),
        ),
        migrations.AddConstraint(
            model_name="ruling",
            constraint=models.UniqueConstraint(
                condition=models.Q(("withdrawn_at", None)),
                fields=("project", "event", "name"),
                name="one_ruling_per_name",
            ),
        ),
        migrations.AddIndex(
            model_name="tally",
            index=models.Index(fields=["project", "facet", "-concern", "scope"], name="tally_concerns"),
        ),
        migrations.AddConstraint(
            model_name="tally",
            constraint=models.UniqueConstraint(fields=("project", "scope"), name="one_tally_per_scope"),
        ),
    ]
