from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotate", "0001_initial"),
    ]

    operations = [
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
    ]
