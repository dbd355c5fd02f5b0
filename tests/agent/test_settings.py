import pytest
from giron.agent.settings import Settings
from giron.models.errors import GironError


@pytest.mark.parametrize(
    "typed",
    [
        ["田中", "Kyutech Cup"],
        "田中, Kyutech Cup",
        "田中、Kyutech　Cup、",
        ["田中；", "", " Kyutech  Cup\r\n田中"],
        "田中\tKyutech Cup",
    ],
)
def test_terms_as_people_type_them(typed):
    assert Settings(terms=typed).terms == ("田中", "Kyutech Cup")


@pytest.mark.parametrize("typed", ["<|endoftext|>", "<<||endoftext|>"])
def test_a_term_cannot_be_a_command_to_whisper(typed):
    assert "<|" not in Settings(terms=typed).terms[0]


@pytest.mark.parametrize(
    ("given", "cause"), [({"terms": "語" * 134}, "400"), ({"speakers": 0}, "speakers"), ({"speakers": 17}, "16")]
)
def test_limits_are_named(given, cause):
    with pytest.raises(GironError, match=cause):
        Settings.checked(**given)
