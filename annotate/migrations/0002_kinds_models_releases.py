import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Author",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("handle", models.CharField(max_length=200)),
                ("pseudonym", models.CharField(max_length=20)),
                ("basis", models.CharField(blank=True, max_length=32)),
                ("post_count", models.PositiveIntegerField(default=0)),
                ("relevant_count", models.PositiveIntegerField(default=0)),
                ("cluster_count", models.PositiveIntegerField(default=0)),
                ("home_lat", models.FloatField(null=True)),
                ("home_lon", models.FloatField(null=True)),
                ("zone", models.TextField(blank=True)),
                ("time_zone", models.CharField(default="UTC", max_length=64)),
                ("no_point", models.PositiveIntegerField(default=0)),
                ("box_only", models.PositiveIntegerField(default=0)),
                ("zero", models.PositiveIntegerField(default=0)),
                ("swapped", models.PositiveIntegerField(default=0)),
            ],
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
            model_name="post",
            name="box",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="project",
            name="options",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["event", "author"], name="post_authors"),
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
                ("home_cluster", models.IntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="author",
            name="event",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="annotate.event"
            ),
        ),
        migrations.AddField(
            model_name="author",
            name="first_post",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="annotate.post"),
        ),
        migrations.AddField(
            model_name="author",
            name="item",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="author", to="annotate.item"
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
        migrations.AddConstraint(
            model_name="author",
            constraint=models.UniqueConstraint(fields=("project", "event", "handle"), name="one_author_per_handle"),
        ),
    ]
