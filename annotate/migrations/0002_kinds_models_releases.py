import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("name", models.CharField(max_length=1000)),
                ("by_id", models.BooleanField(default=False)),
                ("problem", models.CharField(blank=True, max_length=400)),
            ],
        ),
        migrations.CreateModel(
            name="AuditDraw",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="audit_draw",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                ("last_item", models.PositiveBigIntegerField()),
                ("clock", models.PositiveBigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Author",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("handle", models.CharField(max_length=200)),
                ("pseudonym", models.CharField(max_length=20)),
                ("basis", models.CharField(blank=True, max_length=80)),
                ("siftings", models.PositiveIntegerField(default=0)),
                ("post_count", models.PositiveIntegerField(default=0)),
                ("relevant_count", models.PositiveIntegerField(default=0)),
                ("cluster_count", models.PositiveIntegerField(default=0)),
                ("home_lat", models.FloatField(null=True)),
                ("home_lon", models.FloatField(null=True)),
                ("zone", models.TextField(blank=True)),
                ("farthest_km", models.FloatField(null=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("no_point", models.PositiveIntegerField(default=0)),
                ("box_only", models.PositiveIntegerField(default=0)),
                ("zero", models.PositiveIntegerField(default=0)),
                ("swapped", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="BackendRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("text_field", models.TextField()),
                ("tasks", models.JSONField()),
                ("answers", models.JSONField(default=list)),
                ("version", models.PositiveIntegerField(default=0)),
                ("answered", models.BooleanField(default=False)),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Caption",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("recipe", models.CharField(max_length=16)),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Certificate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("precision", models.FloatField()),
                ("loose", models.BooleanField(default=False)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("short", "Short"),
                            ("beyond", "Beyond"),
                            ("labelling", "Labelling"),
                            ("standing", "Standing"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("model_number", models.PositiveIntegerField(default=0)),
                ("clock", models.PositiveBigIntegerField(default=0)),
                ("risk", models.FloatField(default=0)),
                ("audited", models.PositiveIntegerField(default=0)),
                ("uncounted", models.PositiveIntegerField(default=0)),
                ("pool", models.PositiveIntegerField(default=0)),
                ("uncovered", models.PositiveIntegerField(default=0)),
                ("threshold", models.FloatField(null=True)),
                ("supporting", models.PositiveIntegerField(default=0)),
                ("wrong", models.PositiveIntegerField(default=0)),
                ("more", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Crossing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("posts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Curve",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.project",
                    ),
                ),
                ("clock", models.PositiveBigIntegerField()),
                ("audited", models.PositiveIntegerField()),
                ("points", models.JSONField()),
                ("gain", models.JSONField(null=True)),
                ("tuned_right", models.PositiveIntegerField(null=True)),
                ("measured_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="Erased",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("digest", models.BigIntegerField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("made_at", models.DateTimeField(auto_now_add=True)),
                ("onward", models.BooleanField(default=False)),
                ("everywhere", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("train", models.JSONField(default=list)),
                ("test", models.JSONField(default=list)),
                ("deep", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("model_number", models.PositiveIntegerField(default=0)),
                ("learned", models.PositiveIntegerField(default=0)),
                ("left_out", models.PositiveIntegerField(default=0)),
                ("sheet", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ExactPoints",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Explanation",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.member",
                    ),
                ),
                ("suggestion", models.JSONField()),
                ("result", models.JSONField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="FollowedLinks",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("until", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Frame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("file", models.FileField(upload_to="")),
                ("digest", models.CharField(db_index=True, max_length=64)),
                ("likeness", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="GivenPrediction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("answer", models.JSONField()),
                ("score", models.FloatField(null=True)),
                ("model_version", models.CharField(blank=True, max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ImpactCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("stamp", models.CharField(max_length=32)),
                ("origin", models.DateTimeField(null=True)),
                ("hours", models.JSONField(default=dict)),
                ("counted_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="ImpactSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.project",
                    ),
                ),
                ("lexicons", models.JSONField(default=dict)),
                ("sentiment_model", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.CreateModel(
            name="ImportBatch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("posts", models.JSONField()),
                ("items", models.JSONField()),
                ("annotations", models.JSONField()),
                ("decided", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Lens",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("key", models.CharField(max_length=64, unique=True)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("watched_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("followed", models.JSONField(default=dict)),
                ("swept", models.PositiveBigIntegerField(default=0, null=True)),
                ("turn", models.PositiveBigIntegerField(default=0)),
                ("revision", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="LensBlock",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("revision", models.CharField(max_length=16)),
                ("legend", models.JSONField()),
                ("rows", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("actor", models.CharField(blank=True, max_length=150)),
                (
                    "deed",
                    models.CharField(
                        choices=[
                            ("sign-in", "Signed in"),
                            ("failed-sign-in", "Failed to sign in"),
                            ("access", "Gave or withdrew access"),
                            ("role", "Changed a role"),
                            ("export", "Exported"),
                            ("disclosure", "Changed what is masked"),
                            ("deletion", "Deleted"),
                        ],
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="MarkedAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("predicted", models.JSONField()),
                ("expected", models.JSONField()),
                ("right", models.BooleanField()),
                ("tags", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="MediaSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("distressing", models.BooleanField(default=False)),
                ("captioning", models.BooleanField(default=True)),
                (
                    "model",
                    models.CharField(default="HuggingFaceTB/SmolVLM-256M-Instruct", max_length=500),
                ),
                (
                    "prompt",
                    models.TextField(
                        default="Describe this picture in one short sentence.",
                        max_length=4000,
                    ),
                ),
                ("explaining", models.BooleanField(default=False)),
                (
                    "explanation_prompt",
                    models.TextField(
                        default="Does this picture show damage, or people who need help? Say why in one sentence.",
                        max_length=4000,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="MediaUpload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=255)),
                ("file", models.FileField(blank=True, upload_to="uploads")),
                ("reached", models.PositiveIntegerField(default=0)),
                ("stored", models.PositiveIntegerField(default=0)),
                ("failed", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Medium",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("file", models.FileField(upload_to="")),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("seconds", models.FloatField(null=True)),
                ("scenes", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="PastProject",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Placement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("post", models.BigIntegerField()),
                ("split", models.PositiveSmallIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("building", "Building"),
                            ("ready", "Ready"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="building",
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("withdrawn_at", models.DateTimeField(null=True)),
                ("seed", models.PositiveIntegerField(default=0)),
                ("silver", models.BooleanField(default=False)),
                ("identified", models.BooleanField(default=False)),
                ("licence", models.CharField(blank=True, max_length=200)),
                ("credits", models.TextField(blank=True, max_length=5000)),
                ("gold_count", models.PositiveIntegerField(default=0)),
                ("silver_count", models.PositiveIntegerField(default=0)),
                ("card", models.TextField(blank=True)),
                ("checksums", models.JSONField(default=dict)),
                (
                    "archive",
                    models.FileField(blank=True, max_length=300, upload_to="releases"),
                ),
                (
                    "ids_only",
                    models.FileField(blank=True, max_length=300, upload_to="releases"),
                ),
                (
                    "manifest",
                    models.FileField(blank=True, max_length=300, upload_to="releases"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("model", models.CharField(max_length=500)),
                ("positive", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Sieve",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="sieve",
                        serialize=False,
                        to="annotate.project",
                    ),
                ),
                ("codes", models.JSONField(default=list)),
                ("threshold", models.FloatField(default=0.5)),
                ("by_model", models.BooleanField(default=True)),
                ("clock", models.PositiveBigIntegerField(default=0)),
                ("source_item", models.PositiveBigIntegerField(default=0)),
                ("own_item", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Silver",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="silver",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                ("answer", models.JSONField()),
                ("confidence", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Stirring",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("posts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="StudioLink",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.project",
                    ),
                ),
                ("config", models.TextField(blank=True)),
                ("address", models.CharField(blank=True, max_length=500)),
                ("number", models.PositiveBigIntegerField(null=True)),
                ("backend_digest", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Suspect",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="suspect",
                        serialize=False,
                        to="annotate.item",
                    ),
                ),
                ("answer", models.JSONField()),
                ("proposal", models.JSONField(null=True)),
                ("strength", models.FloatField()),
                ("reasons", models.JSONField()),
                ("reviewed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="TunedModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=120, unique=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("training", "Training"),
                            ("cancelled", "Cancelled"),
                            ("discarded", "Discarded"),
                            ("better", "Served earlier"),
                            ("no-better", "No better"),
                        ],
                        default="training",
                        max_length=10,
                    ),
                ),
                ("serving", models.BooleanField(default=False)),
                ("afresh", models.BooleanField(default=False)),
                ("decided", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("base", models.CharField(blank=True, max_length=500)),
                ("choice", models.CharField(blank=True, max_length=500)),
                ("pretrained", models.PositiveIntegerField(default=0)),
                ("data", models.JSONField(default=list)),
                ("new", models.PositiveIntegerField(default=0)),
                ("replayed", models.PositiveIntegerField(default=0)),
                ("held_out", models.PositiveIntegerField(default=0)),
                ("score", models.FloatField(null=True)),
                ("rival_score", models.FloatField(null=True)),
                ("int8", models.BooleanField(default=True)),
                ("device", models.CharField(blank=True, max_length=10)),
                ("seconds", models.FloatField(default=0)),
                (
                    "plan",
                    models.FileField(blank=True, max_length=300, upload_to="tuned"),
                ),
                (
                    "checkpoint",
                    models.FileField(blank=True, max_length=300, upload_to="tuned"),
                ),
                (
                    "model",
                    models.FileField(blank=True, max_length=300, upload_to="tuned"),
                ),
                (
                    "encoder",
                    models.FileField(blank=True, max_length=300, upload_to="tuned"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotate.project",
                    ),
                ),
                ("base", models.CharField(blank=True, max_length=500)),
                ("automatic", models.BooleanField(default=True)),
                ("pretrain", models.BooleanField(default=False)),
                ("shared", models.BooleanField(default=False)),
            ],
        ),
        migrations.AlterModelOptions(
            name="event",
            options={"base_manager_name": "objects", "ordering": ["name"]},
        ),
        migrations.RemoveIndex(
            model_name="item",
            name="item_sharing",
        ),
        migrations.RemoveIndex(
            model_name="item",
            name="item_names",
        ),
        migrations.AddField(
            model_name="apitoken",
            name="last_used_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="name",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="event",
            name="revision",
            field=models.CharField(blank=True, default="", max_length=16),
        ),
        migrations.AddField(
            model_name="event",
            name="sites",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="event",
            name="zones",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="hold",
            name="in_grid",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="brought_event",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="columns",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="import",
            name="kept",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="import",
            name="label_column",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="import",
            name="plain_text",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="import",
            name="signature",
            field=models.CharField(blank=True, default="", max_length=64),
        ),
        migrations.AddField(
            model_name="importproblem",
            name="file",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="importproblem",
            name="row",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="silvered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="post",
            name="box",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="audit_wanted",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="project",
            name="options",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="project",
            name="removals",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="annotation",
            name="reason",
            field=models.CharField(
                choices=[
                    ("ranked", "Picked by the model"),
                    ("unranked", "Next in the pool"),
                    ("audit", "Drawn at random, shown blind"),
                    ("overlap", "A further opinion"),
                    ("grid", "Confirmed in the grid"),
                    ("quiz", "Quiz question"),
                    ("gold", "Hidden gold question"),
                    ("imported", "Imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="hold",
            name="reason",
            field=models.CharField(
                choices=[
                    ("ranked", "Picked by the model"),
                    ("unranked", "Next in the pool"),
                    ("audit", "Drawn at random, shown blind"),
                    ("overlap", "A further opinion"),
                    ("grid", "Confirmed in the grid"),
                    ("quiz", "Quiz question"),
                    ("gold", "Hidden gold question"),
                    ("imported", "Imported"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="import",
            name="format",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AlterField(
            model_name="import",
            name="state",
            field=models.CharField(
                choices=[
                    ("uploaded", "Not yet confirmed"),
                    ("running", "Importing"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                    ("undoing", "Undoing"),
                    ("undone", "Undone"),
                ],
                default="uploaded",
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="role",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Responder"),
                    (1, "Annotator"),
                    (2, "Reviewer"),
                    (3, "Lead"),
                ]
            ),
        ),
        migrations.AlterField(
            model_name="member",
            name="role",
            field=models.PositiveSmallIntegerField(
                choices=[
                    (0, "Responder"),
                    (1, "Annotator"),
                    (2, "Reviewer"),
                    (3, "Lead"),
                ]
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)),
                fields=["project", "sharing", "fingerprint"],
                name="item_sharing",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("subject__isnull", False)),
                fields=["project", "state", "fingerprint"],
                name="item_names",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("confidence__isnull", False)),
                fields=["project", "state", "confidence"],
                name="item_confident",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("silvered", True)),
                fields=["project", "state"],
                name="item_silver",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("silvered", False)),
                fields=["project", "state", "repeat", "draw"],
                name="item_open",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["event", "author"], name="post_authors"),
        ),
        migrations.AddField(
            model_name="attachment",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="attachments",
                to="annotate.post",
            ),
        ),
        migrations.AddField(
            model_name="attachment",
            name="upload",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="attachments",
                to="annotate.import",
            ),
        ),
        migrations.CreateModel(
            name="Track",
            fields=[
                (
                    "author",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="track",
                        serialize=False,
                        to="annotate.author",
                    ),
                ),
                ("posts", models.JSONField()),
                ("fixes", models.JSONField()),
                ("memberships", models.JSONField()),
                ("relevant", models.JSONField()),
                ("clusters", models.JSONField()),
                ("centre", models.JSONField(null=True)),
                ("suggestions", models.JSONField(default=dict)),
            ],
        ),
        migrations.AddField(
            model_name="author",
            name="event",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.event",
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="first_post",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.post",
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="item",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="author",
                to="annotate.item",
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="authors",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="backendrequest",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddConstraint(
            model_name="caption",
            constraint=models.UniqueConstraint(fields=("digest", "recipe"), name="one_caption_per_recipe"),
        ),
        migrations.AddField(
            model_name="certificate",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="certificates",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="erasure",
            name="events",
            field=models.ManyToManyField(related_name="+", to="annotate.event"),
        ),
        migrations.AddField(
            model_name="erasure",
            name="made_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="erased",
            name="erasure",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="digests",
                to="annotate.erasure",
            ),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="evaluations",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="exactpoints",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.event",
            ),
        ),
        migrations.AddField(
            model_name="exactpoints",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="explanation",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.item",
            ),
        ),
        migrations.AddField(
            model_name="followedlinks",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="followedlinks",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="givenprediction",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="predictions",
                to="annotate.item",
            ),
        ),
        migrations.AddField(
            model_name="impactcount",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.event",
            ),
        ),
        migrations.AddField(
            model_name="impactcount",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="impact_counts",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="importbatch",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="annotate.import",
            ),
        ),
        migrations.AddField(
            model_name="lens",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.event",
            ),
        ),
        migrations.AddField(
            model_name="lens",
            name="projects",
            field=models.ManyToManyField(related_name="lenses", to="annotate.project"),
        ),
        migrations.AddField(
            model_name="lensblock",
            name="lens",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="blocks",
                to="annotate.lens",
            ),
        ),
        migrations.AddField(
            model_name="logentry",
            name="project",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="log",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="markedanswer",
            name="evaluation",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="examples",
                to="annotate.evaluation",
            ),
        ),
        migrations.AddField(
            model_name="markedanswer",
            name="item",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.item",
            ),
        ),
        migrations.AddField(
            model_name="mediasettings",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="mediaupload",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="media_uploads",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="frame",
            name="medium",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="frames",
                to="annotate.medium",
            ),
        ),
        migrations.AddField(
            model_name="attachment",
            name="medium",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="attachments",
                to="annotate.medium",
            ),
        ),
        migrations.AddField(
            model_name="pastproject",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="past_projects",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="pastproject",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="pastproject",
            name="ticked_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="placement",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="releases",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="sentiment",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sentiments",
                to="annotate.post",
            ),
        ),
        migrations.AddField(
            model_name="sieve",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sieves",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="crossing",
            name="sieve",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="crossings",
                to="annotate.sieve",
            ),
        ),
        migrations.AddField(
            model_name="silver",
            name="version",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotate.modelversion",
            ),
        ),
        migrations.AddField(
            model_name="stirring",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="stirrings",
                to="annotate.project",
            ),
        ),
        migrations.AddField(
            model_name="tunedmodel",
            name="chosen_by",
            field=models.ManyToManyField(related_name="chose_models", to="annotate.item"),
        ),
        migrations.AddField(
            model_name="tunedmodel",
            name="parent",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotate.tunedmodel",
            ),
        ),
        migrations.AddField(
            model_name="tunedmodel",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="tuned_models",
                to="annotate.project",
            ),
        ),
        migrations.AddConstraint(
            model_name="author",
            constraint=models.UniqueConstraint(fields=("project", "event", "handle"), name="one_author_per_handle"),
        ),
        migrations.AddConstraint(
            model_name="exactpoints",
            constraint=models.UniqueConstraint(fields=("project", "event"), name="one_choice_of_exact_points"),
        ),
        migrations.AddConstraint(
            model_name="followedlinks",
            constraint=models.UniqueConstraint(fields=("project", "source"), name="one_following_per_source"),
        ),
        migrations.AddConstraint(
            model_name="impactcount",
            constraint=models.UniqueConstraint(fields=("project", "event"), name="one_impact_count"),
        ),
        migrations.AddConstraint(
            model_name="lensblock",
            constraint=models.UniqueConstraint(fields=("lens", "number"), name="one_block_per_number"),
        ),
        migrations.AddIndex(
            model_name="attachment",
            index=models.Index(
                condition=models.Q(("medium__isnull", False)),
                fields=["post"],
                name="attachment_stored",
            ),
        ),
        migrations.AddConstraint(
            model_name="attachment",
            constraint=models.UniqueConstraint(fields=("post", "name"), name="one_attachment_per_name"),
        ),
        migrations.AddConstraint(
            model_name="pastproject",
            constraint=models.UniqueConstraint(fields=("project", "source"), name="one_tick_per_past_project"),
        ),
        migrations.AddConstraint(
            model_name="placement",
            constraint=models.UniqueConstraint(fields=("project", "post"), name="one_placement_per_post"),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="one_release_per_name"),
        ),
        migrations.AddConstraint(
            model_name="sentiment",
            constraint=models.UniqueConstraint(fields=("post", "model"), name="one_sentiment_per_model"),
        ),
        migrations.AddConstraint(
            model_name="tunedmodel",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="one_tuned_model_per_number"),
        ),
        migrations.AddConstraint(
            model_name="tunedmodel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("serving", True)),
                fields=("project",),
                name="one_tuned_model_serving",
            ),
        ),
    ]
