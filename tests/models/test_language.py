from itertools import pairwise

import pytest
from giron.models.language import phrase_starts


@pytest.mark.parametrize("phrases", ["学校の|屋上は、|広いです。", "何でしたっけ?|さぁ。"])
def test_japanese_is_cut_between_phrases_and_after_sentences(phrases):
    text = phrases.replace("|", "")
    assert "|".join(text[a:b] for a, b in pairwise(sorted({0, len(text), *phrase_starts(text)}))) == phrases
