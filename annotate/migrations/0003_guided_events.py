from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0002_kinds_models_releases"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Signatures",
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
                ("block", models.PositiveIntegerField()),
                ("bit", models.PositiveSmallIntegerField()),
                ("posts", models.BinaryField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="item",
            name="item_vacant",
        ),
        migrations.AddField(
            model_name="item",
            name="opened",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="member",
            name="passed",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="sieve",
            name="awaited",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="invitation",
            name="digest",
            field=models.CharField(max_length=64),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("vacancies__gt", 0)),
                fields=["project", "opened", "id"],
                name="item_opened",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "started")),
                fields=["project", "id"],
                name="item_started",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "disputed")),
                fields=["project", "id"],
                name="item_disputed",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "escalated")),
                fields=["project", "id"],
                name="item_escalated",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("state", "decided")),
                fields=["project", "id"],
                name="item_decided",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("audit", True)),
                fields=["project", "id"],
                name="item_audit",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("withdrawn", True)),
                fields=["project", "id"],
                name="item_withdrawn",
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("digest", "project"), name="one_invitation_per_link"),
        ),
        migrations.AddConstraint(
            model_name="signatures",
            constraint=models.UniqueConstraint(fields=("block", "bit"), name="one_row_per_bit"),
        ),
    ]
