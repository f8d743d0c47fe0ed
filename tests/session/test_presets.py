"""Rules by name and by file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.errors import InputError
from referee.rules import Rules
from session.presets import load_rules, presets

HOUSE = '# Zoë\'s rules\nbased_on = "speed-15"\nAce-Wraps = false\n\ncards = [14, 16]\n'
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


def test_the_presets(speedref):
    assert set(presets()) == {
        *(
            "speed",
            "club",
            "slam",
            "spit",
            "speed-no-wrap",
            "speed-doubles",
            "speed-jokers",
            "speed-15",
        )
    }
    assert load_rules("speed") == Rules()
    assert "Standard Speed" in speedref("rules").out
    assert "Two jokers are wild" in speedref("rules", "Speed-Jokers").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(tmp_path, encoding):
    (tmp_path / "ours.toml").write_text(HOUSE, encoding, newline="\r\n")
    wanted = Rules("ours", ace_wraps=False, cards=(14, 16), side_pile=10)
    assert load_rules(str(tmp_path / "ours.toml")) == wanted


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jokers = yes", "line 1"),
        ("joker = true", "did you mean jokers"),
        ("side_pile = 6", "make 54"),
        ('based_on = "snap"', "no rules called 'snap'"),
        ("jokers = false\nJOKERS = true", "twice"),
        ("cards = " + "[" * 5000, "not valid TOML"),
    ],
)
def test_a_wrong_file_is_named_with_its_fault(tmp_path, text, cause):
    (tmp_path / "ours.toml").write_text(text)
    with pytest.raises(InputError, match=f"ours.toml.*{cause}"):
        load_rules(str(tmp_path / "ours.toml"))


@given(st.dictionaries(st.sampled_from(list(Rules().settings())), anything, max_size=2))
def test_any_settings_give_rules_that_add_up_or_a_message(settings):
    try:
        rules = Rules().changed(settings)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert (
            sum(rules.cards) + (0 if rules.rounds else 2 * rules.side_pile + 2) == rules.deck_size
        )
        assert Rules().changed(rules.settings()) == rules
