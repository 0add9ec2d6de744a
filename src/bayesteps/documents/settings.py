"""What `check` takes from `[tool.bayesteps]` in the nearest pyproject.toml."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bayesteps.errors import DocumentError

_KINDS = {"strict": bool, "encoding": str, "baseline": str, "macros": list, "exclude": list}


@dataclass(frozen=True)
class Settings:
    strict: bool = False
    encoding: str = "utf-8"
    baseline: Path | None = None
    macros: tuple[Path, ...] = ()
    exclude: tuple[str, ...] = ()  # patterns, for paths from `root`
    root: Path = Path()

    def overridden(self, **chosen: Any) -> "Settings":
        return replace(self, **{name: value for name, value in chosen.items() if value is not None})


def settings_near(path: Path) -> Settings:
    start = path.resolve()
    for file in (folder / "pyproject.toml" for folder in (start, *start.parents)):
        if file.is_file():
            return _read(file)
    return Settings(root=Path.cwd())


def _read(file: Path) -> Settings:
    try:
        table = dict(
            tomllib.loads(file.read_text("utf-8-sig")).get("tool", {}).get("bayesteps", {})
        )
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise DocumentError(f"cannot read {file}: {error}") from error
    for name, value in table.items():
        if name not in _KINDS:
            raise DocumentError(f"{file}: {name} is not a setting. There are: {', '.join(_KINDS)}")
        texts = not isinstance(value, list) or all(isinstance(item, str) for item in value)
        if not (isinstance(value, _KINDS[name]) and texts):
            wanted = {bool: "true or false", str: "a string", list: "a list of strings"}
            raise DocumentError(f"{file}: {name} should be {wanted[_KINDS[name]]}")
    root = file.parent
    table["macros"] = tuple(root / name for name in table.get("macros", ()))
    table["exclude"] = tuple(table.get("exclude", ()))
    table["baseline"] = root / table["baseline"] if "baseline" in table else None
    return Settings(**table, root=root)
