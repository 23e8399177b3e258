"""Where Hydra looks for configs: in the user's folder, then in ours, then in its own."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import ClassVar

from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.plugins import Plugins
from hydra.plugins.search_path_plugin import SearchPathPlugin

import lemmata.config
from lemmata._peano import InputError
from lemmata.logic.spelling import suggestion
from lemmata.run.config.schema import Config

_SHIPPED = Path(lemmata.config.__file__).parent


class _Folders(SearchPathPlugin):
    """Hydra's own `--config-dir` would let a shipped config hide the user's of the same name."""

    active: ClassVar[list[Path]] = []

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        for folder in reversed(self.active):
            search_path.prepend("lemmata", f"file://{folder}")


@contextlib.contextmanager
def searching(config_dir: Path | None) -> Iterator[None]:
    """Within this Hydra may be started. A Hydra application around it is put back afterwards."""
    Plugins.instance().register(_Folders)
    # Untyped, since a typed config would stop at its first mistake.
    ConfigStore.instance().store("lemmata_defaults", asdict(Config()), package="_global_")
    outer = GlobalHydra.instance().hydra, HydraConfig.instance().cfg, _Folders.active
    GlobalHydra.instance().clear()
    _Folders.active = _folders(config_dir)
    try:
        yield
    finally:
        GlobalHydra.instance().hydra, HydraConfig.instance().cfg, _Folders.active = outer


def require_config(name: str, config_dir: Path | None) -> None:
    if config_dir is not None and not config_dir.is_dir():
        raise InputError(f"the config directory {config_dir} does not exist")
    stem, folders = re.sub(r"(?i)\.ya?ml$", "", name), _folders(config_dir)
    is_found = any((folder / f"{stem}.yaml").is_file() for folder in folders)
    if is_found and name in (stem, f"{stem}.yaml"):
        return
    suffixes = (".yml", ".YML", ".YAML")
    for path in (folder / f"{stem}{suffix}" for folder in folders for suffix in suffixes):
        if path.is_file():
            raise InputError(
                f"Hydra reads only files that end in .yaml; rename {path} to {stem}.yaml"
            )
    known = sorted({path.stem for folder in folders for path in folder.glob("*.yaml")})
    raise InputError(unknown_option("config", stem, known))


def unknown_option(kind: str, name: str, known: list[str]) -> str:
    return (
        f"unknown {kind} `{name}`{suggestion(name, known) or '.'} Choose from: {', '.join(known)}"
    )


def _folders(config_dir: Path | None) -> list[Path]:
    return [_SHIPPED] if config_dir is None else [config_dir.resolve(), _SHIPPED]
