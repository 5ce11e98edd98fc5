import os

from django.core.files.base import ContentFile
from django.core.files.storage import InMemoryStorage

from annotate.models import PlaceUpload
from annotate.storage import drop_old_copies, local_path


def test_a_file_in_a_bucket_is_copied_once_and_the_copy_does_not_linger():
    file = PlaceUpload().file
    file.storage = InMemoryStorage()
    file.save("places.csv", ContentFile(b"Derna"), save=False)
    copy = local_path(file)
    file.storage.delete(file.name)
    drop_old_copies()
    assert local_path(file).read_bytes() == b"Derna"
    os.utime(copy, (0, 0))
    drop_old_copies()
    assert not copy.exists()
