import json
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import cmarkgfm
import outcap
import pytest
import yaml
from cmarkgfm.cmark import Options
from outcap import Catalogue, StructuredError
from ruamel.yaml import YAML

YAML_TEXT = r"""y N no On OFF true Null ~ = << - ? : # --- ... .inf .NaN 0 1 07 0o7 0x1F 0b1 1_0 _
e 1e3 . + 12:30 2001-01-01 T Z a key é 語 🍋 ' " \ | > & * ! % @ ` [ ] { } , / ( $"""
YAML_WORDS = [*YAML_TEXT.split(), *"  \n\n\t\r\0\x1b\x7f\x85\xa0\u2028\u3000\ufeff\uffff"]
MARKDOWN_TEXT = r"""| \ \| ` `` * ** _ __ ~ ~~ $ [ ] ( ) ! <b> </td> <!-- > & &amp; &#35; # - + = :
1 . a é http://a.b/ www.a.b a@b.c --- [^1] [x]"""
MARKDOWN_WORDS = [*MARKDOWN_TEXT.split(), "    ", *" \n\t\xa0"]


def random_text(rng, words):
    return "".join(rng.choices(words, k=rng.choice([0, 1, 1, 2, 2, 3, 4, 8])))


def random_value(rng, depth):
    kind = rng.randrange(10 if depth else 6)
    if kind < 4:
        return random_text(rng, YAML_WORDS)
    if kind < 6:
        big = rng.randint(-(10**50), 10**50)
        return rng.choice([None, True, False, 0, big, 1e21, 1e-7, rng.uniform(-9, 9) * 1e300])
    items = [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    return items if kind < 8 else {random_text(rng, YAML_WORDS): item for item in items}


def test_yaml_1_1_and_1_2_parsers_read_the_same_values():
    rng, version_1_2 = random.Random(5), YAML(typ="safe", pure=True)
    values = [random_value(rng, 4) for _ in range(1000)] + [[{"k" * 2000: {"\0" * 200: [1]}}]]
    for value in values:
        text = outcap.format(value, "yaml")
        # As JSON, so that key order counts and True is not 1.
        for read in (yaml.safe_load, version_1_2.load):
            assert json.dumps(read(text)) == json.dumps(value), text


class Page(HTMLParser):
    """The text of each cell or paragraph that GitHub's parser finds, and every tag."""

    def __init__(self, markdown):
        super().__init__()
        self.texts, self.tags, self.inside = [], set(), False
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag in ("th", "td", "p"):
            self.texts.append("")
            self.inside = True
        elif tag == "br":
            self.texts[-1] += "\n"

    def handle_endtag(self, tag):
        self.inside &= tag not in ("th", "td", "p")

    def handle_data(self, data):
        if self.inside:
            self.texts[-1] += data


def test_a_gfm_parser_reads_markdown_as_the_same_text():
    rng = random.Random(5)
    for _ in range(1500):
        cells = [random_text(rng, MARKDOWN_WORDS) for _ in range(6)]
        markdown = outcap.format_table(cells[:3], [cells[3:]], "markdown")
        page = Page(markdown)
        assert page.texts == cells, markdown
        assert page.tags <= {"table", "thead", "tbody", "tr", "th", "td", "br", "a"}, markdown
        if cells[0].strip("\n"):
            page = Page(outcap.format(cells[0], "markdown"))
            assert page.texts == cells[:1] and page.tags <= {"p", "br", "a"}, cells[0]


def test_rows_may_be_any_iterable():
    assert outcap.format(iter("ab"), "yaml") == "- a\n- b\n"
    rows = zip("ab", range(2), strict=True)
    assert outcap.format_table(("k", "v"), rows, "jsonl") == '{"k":"a","v":0}\n{"k":"b","v":1}\n'


def test_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(lambda n: outcap.format([{"n": n}] * 5000, "yaml"), range(20)))
    assert texts == [f'- "n": {n}\n' * 5000 for n in range(20)]


def test_colour_follows_the_environment(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert outcap.color_enabled() and not outcap.color_enabled("stderr", no_color=True)
    assert outcap.format(["\x1b[31ma"], condensed=True) == "VALUE\n\x1b[31ma\x1b[0m\n"
    monkeypatch.setenv("NO_COLOR", "1")
    assert not outcap.color_enabled()


def test_an_error_is_an_ordinary_exception():
    error = StructuredError("A", "b", guidance="c", context={"n": 2**63})
    assert str(error) == "b"
    assert pickle.loads(pickle.dumps(error)).to_dict() == {
        "code": "A",
        "message": "b",
        "guidance": "c",
        "context": {"n": 2**63},
    }


def test_any_exception_converts():
    cause = FileNotFoundError(2, "No such file")
    error = StructuredError.from_exception(cause)
    assert (error.code, error.__cause__) == ("FILE_NOT_FOUND_ERROR", cause)
    assert StructuredError.from_exception(error) is error
    assert outcap.format_error(KeyError(), "jsonl") == '{"code":"KEY_ERROR","message":"KeyError"}\n'


def test_a_catalogue_fills_its_templates():
    errors = Catalogue({"AUTH_REQUIRED": {"message": "No {name}", "recovery_command": "in {name}"}})
    error = errors.error("AUTH_REQUIRED", {"name": "a; b"}, request_id="r")
    assert (error.message, error.recovery_command, error.request_id) == (
        "No a; b",
        "in 'a; b'",
        "r",
    )
    for code, expected in [
        ("AUTH_REQUIRED", "MISSING_TEMPLATE_VALUE"),
        ("X", "UNKNOWN_ERROR_CODE"),
    ]:
        with pytest.raises(StructuredError) as raised:
            errors.error(code)
        assert raised.value.code == expected
