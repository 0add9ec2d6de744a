import json
from string import Formatter

import pytest
from click.testing import CliRunner
from templates import templates

from bayesteps import Chapter, ExportError, Translated, derive, prove
from bayesteps.cli import main
from bayesteps.export.languages import LANGUAGES, catalogue

OTHERS = list(LANGUAGES)[1:]
BAYES = r"p(x \mid y) = \frac{p(y \mid x) p(x)}{p(y)}"


def fields(template):
    return {field for _, field, _, _ in Formatter().parse(template) if field is not None}


def test_each_language_translates_every_template_and_no_other():
    wanted = templates()
    assert "product rule" in wanted
    for language in OTHERS:
        assert catalogue(language).keys() == wanted, "run python tests/templates.py"


@pytest.mark.parametrize("language", OTHERS)
def test_a_translation_keeps_the_fields_of_its_template(language):
    pairs = catalogue(language).items()
    assert [key for key, words in pairs if not words or fields(key) != fields(words)] == []


@pytest.mark.parametrize(
    ("language", "reason", "condition"),
    [
        ("en", "product rule", "provided that p(y) > 0 and p(x) > 0."),
        ("ja", "乗法定理", "ただし、p(y) > 0 および p(x) > 0 とする。"),
        ("zh-Hans", "条件概率的定义", "其中要求 p(y) > 0 且 p(x) > 0。"),
        ("zh-Hant", "條件機率的定義", "其中要求 p(y) > 0 且 p(x) > 0。"),
    ],
)
def test_a_verdict_is_worded_in_the_language(language, reason, condition):
    command = ["prove", BAYES, "--language", language]
    shown = CliRunner().invoke(main, command).output
    assert reason in shown and condition in shown
    data = json.loads(CliRunner().invoke(main, [*command, "--format", "json"]).output)
    assert reason in [line["reason"] for line in data["lines"][1:]]
    assert f'<html lang="{language}">' in prove(BAYES).html(language=language)


def test_an_authors_words_are_given_in_their_translation_or_as_written():
    step = derive("p(x, y)").eq("p(y, x)", because=Translated("swap", ja="交換")).tag(1)
    chapter = Chapter(Translated("Title", ja="題")).show(step)
    chapter.text(Translated("See {0}.", ja="式{0}を見よ。"), step)
    assert all(words in chapter.plain(language="ja") for words in ("題", "交換", "式 (1) を見よ。"))
    assert all(
        words in chapter.plain(language="zh-Hans") for words in ("Title", "swap", "See (1).")
    )


def test_japanese_prose_is_wrapped_though_it_has_no_spaces():
    rows = Chapter("").text("同時密度は分解できる。" * 9).plain(width=44).splitlines()
    assert max(map(len, rows)) <= 22 and not any(row.startswith("。") for row in rows)


def test_an_unknown_language_is_refused():
    for mistake in (
        lambda: Translated("a", fr="b"),
        lambda: prove(BAYES).latex(language="fr"),
        lambda: prove(BAYES).to_dict("../fr"),
    ):
        with pytest.raises(ExportError, match="en, ja, zh-Hans, zh-Hant"):
            mistake()
