from django.contrib.auth.models import User
from django.db import transaction

from annotate.actions.accounts import administrators
from annotate.management import samples
from annotate.management.commands import serve


class Command(serve.Command):
    help = "Runs the web server and its workers, with sample projects of synthetic posts."

    @transaction.atomic
    def newcomer(self) -> User:
        administrator = administrators()[0]
        samples.make_all()
        return administrator
