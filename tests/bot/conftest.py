import pytest

from holodice.store import Store
from tests.bot.guild import Guild, new_bot


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path / "holodice.db") as opened:
        yield opened


@pytest.fixture
def simcord_bot(store):
    return new_bot(store)


@pytest.fixture
async def guild(simcord_env, store, caplog):
    made = Guild(simcord_env, store)
    await simcord_env.settle()
    yield made
    await simcord_env.bot.relay.stop()
    # The bot answers even when it has a fault, so look for those in its log.
    assert not [record for record in caplog.get_records("call") if record.exc_info]
