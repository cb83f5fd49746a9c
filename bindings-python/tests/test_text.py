import outcap


def test_clean_text_is_not_copied():
    text = "plain 語\n" * 5000
    assert outcap.clean(text) is text


def test_the_result_is_always_a_plain_and_valid_string():
    class Text(str):
        pass

    assert type(outcap.clean(Text("plain"))) is str
    assert outcap.clean("ab\ud83c") == "ab\ufffd"
