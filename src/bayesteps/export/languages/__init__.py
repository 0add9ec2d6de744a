"""The engine's words in each language: one file a language, keyed by the English template."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Self

from bayesteps.errors import ExportError

LANGUAGES = {"en": "English", "ja": "日本語", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}


@cache
def catalogue(language: str) -> Mapping[str, str]:
    if language not in LANGUAGES:
        raise ExportError(f"language is one of {', '.join(LANGUAGES)}, not {language!r}")
    if language == "en":
        return {}
    return json.loads(files(__name__).joinpath(f"{language}.json").read_text("utf-8"))


class Translated(str):
    """An author's words, with versions for other languages under `ja`, `zh_Hans` or `zh_Hant`."""

    versions: Mapping[str, str]

    def __new__(cls, words: str, **versions: str) -> Self:
        self = super().__new__(cls, words)
        self.versions = {name.replace("_", "-"): other for name, other in versions.items()}
        for language in self.versions:
            catalogue(language)
        return self
