"""What a Coq process has loaded from disk, which going back in its document does not undo."""

import re
from pathlib import Path

from lemmata.envs.coq.client import CoqClient, Status
from lemmata.envs.process import Countdown

# The syntax of other plugins, such as SSReflect, stays when their `Require` is taken back.
_TRACELESS = {"ring", "zify", "micromega", "nsatz", "btauto", "rtauto"}
_STANDARD = _TRACELESS | {
    *("ltac", "ltac2", "number_string_notation", "tauto", "cc", "firstorder"),
    *("extraction", "funind", "derive", "ssreflect", "ssrmatching"),
}
_PLUGIN = re.compile(r"^\s+(?:coq-core\.plugins\.)?(\S+?)(?:_plugin)?(?:\.cm\w+)?(?:\s|$)", re.M)


class Loaded:
    def __init__(self, client: CoqClient, clock: Countdown) -> None:
        self._client = client
        self._plugins = self._ask_plugins(clock)
        # When each file was written, but for the standard library's.
        self._libraries: dict[Path, int | None] = {}
        # Of all libraries that a sentence has loaded.
        self.name_parts: set[str] = set()

    @property
    def has_foreign_plugin(self) -> bool:
        """One that does not come with Coq."""
        return not self._plugins <= _STANDARD

    @property
    def can_compute_names(self) -> bool:
        return self.has_foreign_plugin or "ltac2" in self._plugins

    @property
    def is_stale(self) -> bool:
        """Whether a library has been built again."""
        return any(_modified(file) != when for file, when in self._libraries.items())

    def note(self, status: Status, clock: Countdown) -> bool:
        """After a sentence that may load something. Whether it can be taken back."""
        for name, file in status.loaded.items():
            self.name_parts.update(name.split("."))
            if not name.startswith("Coq."):
                path = (self._client.setup.folder or Path.cwd()) / file
                self._libraries[path] = _modified(path)
        new = self._ask_plugins(clock) - self._plugins
        self._plugins |= new
        return new <= _TRACELESS

    def _ask_plugins(self, clock: Countdown) -> set[str]:
        listing = "\n".join(self._client.query("Print ML Modules.", clock.left()))
        return set(_PLUGIN.findall(listing))


def _modified(file: Path) -> int | None:
    try:
        return file.stat().st_mtime_ns
    except OSError:
        return None
