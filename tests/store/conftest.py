import pytest

from holodice.store import Store
from holodice.store.database import Sql


@pytest.fixture
def store(database):
    with Store(database) as store:
        yield store


@pytest.fixture
def elsewhere(store, database):
    """The same database with its own connections and caches, as another process has it."""
    with Store(database) as store:
        yield store


@pytest.fixture
def home(tmp_path):
    with Store(tmp_path / "home.db") as store:
        yield store


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("holodice.store.database.PATIENCE", 0.3)
    monkeypatch.setattr("holodice.store.journal.SETTLING", 0.5)


@pytest.fixture
def before_each_statement(monkeypatch):
    """Takes a function of the connection, the statement and its values."""

    def listen(hook):
        execute = Sql.execute

        def heard(sql, statement, *values):
            hook(sql.connection, statement, values)
            return execute(sql, statement, *values)

        monkeypatch.setattr(Sql, "execute", heard)

    return listen
