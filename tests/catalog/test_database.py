import shutil
import sqlite3
from contextlib import closing

import pytest
from builders import dump

from burstwatch import FileError
from burstwatch.catalog import database
from burstwatch.catalog.database import Catalog


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "MIGRATIONS", shutil.copytree(database.MIGRATIONS, tmp_path / "steps"))
    return tmp_path / "steps" / f"{len(list(database.MIGRATIONS.iterdir())) + 1}.sql"


def test_an_older_catalog_is_migrated_whole(catalog, next_format):
    before = dump(catalog)
    next_format.write_text("CREATE TABLE more (x);\n")
    with Catalog(catalog) as opened:
        assert opened.value("PRAGMA user_version") == int(next_format.stem)
    assert set(dump(catalog)) == {*before, "CREATE TABLE more (x);"}


def test_a_migration_that_fails_changes_nothing(catalog, next_format):
    before = dump(catalog)
    next_format.write_text("DELETE FROM events;\nSELECT * FROM nothing_at_all;\n")
    with pytest.raises(FileError):
        Catalog(catalog)
    assert dump(catalog) == before


def test_a_newer_catalog_is_refused(catalog):
    execute(catalog, "PRAGMA user_version = 99")
    with pytest.raises(FileError, match="newer burstwatch"):
        Catalog(catalog)


def test_other_files_are_left_alone(tmp_path):
    execute(tmp_path / "other.db", "CREATE TABLE mine (x)")
    (tmp_path / "notes.txt").write_text("my notes")
    for path in tmp_path / "other.db", tmp_path / "notes.txt":
        before = path.read_bytes()
        with pytest.raises(FileError, match="not a burstwatch catalog"):
            Catalog(path, create=True)
        assert path.read_bytes() == before
    with pytest.raises(FileError, match="no such catalog"):
        Catalog(tmp_path / "typo.db")
