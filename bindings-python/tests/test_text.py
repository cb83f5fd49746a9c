import sys

import outcap


def test_clean_text_is_not_copied():
    for lines in (5000, 200_000):
        text = "plain 語\n" * lines
        assert outcap.clean(text) is text


def test_a_long_string_is_cleaned_without_a_lasting_copy():
    text, expected = "10%\r\x1b[1m20% 🍋\r\n" * 100_000, "20% 🍋\n" * 100_000
    size = sys.getsizeof(text)
    assert outcap.clean(text) == expected and sys.getsizeof(text) == size
    assert outcap.clean(text + "\ud83c") == expected + "\ufffd"


def test_the_result_is_always_a_plain_and_valid_string():
    class Text(str):
        pass

    assert type(outcap.clean(Text("plain"))) is str
    assert outcap.clean("ab\ud83c") == "ab\ufffd"
