import pytest

from annotate.errors import Refused
from annotate.formats.writing import save


def test_a_failed_export_leaves_the_old_file_and_no_half_file(tmp_path):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    with pytest.raises(Refused, match="No space left"):
        save(failing(), tmp_path / "out")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]
