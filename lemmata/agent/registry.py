"""Networks by name. A checkpoint or a task only names one, and never causes an import."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from lemmata._peano import InputError
from lemmata.agent.settings import BOUND_NETWORK, OWN_NETWORKS, PORTABLE_NETWORK
from lemmata.logic.spelling import suggestion

if TYPE_CHECKING:
    from lemmata.agent.network import Network

_ENTRY_POINTS = "lemmata.networks"
_registered: dict[str, type[Network]] = {}
N = TypeVar("N", bound="type[Network]")


class UnknownNetwork(InputError):
    """Nothing that this process has imported or installed has the name."""


def register_network(name: str) -> Callable[[N], N]:
    """A decorator that makes a subclass of `Network` a value of `agent.policy.network`."""
    if name in OWN_NETWORKS:
        raise InputError(f"`{name}` is the name of one of Lemmata's own networks")

    def register(network: N) -> N:
        _registered[name] = network
        return network

    return register


def import_modules(names: Iterable[str]) -> None:
    """Those that a user has named, so that they register their networks."""
    for name in names:
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            raise InputError(f"there is no module `{name}` to import") from None


def find_network(name: str) -> type[Network]:
    if name == BOUND_NETWORK:
        from lemmata.agent.network import Network

        return Network
    if name == PORTABLE_NETWORK:
        from lemmata.agent.portable import PortableNetwork

        return PortableNetwork
    if name in _registered:
        return _registered[name]
    # Too slow to import for every command.
    from importlib.metadata import entry_points

    installed = entry_points(group=_ENTRY_POINTS)
    if name not in installed.names:
        known = [*OWN_NETWORKS, *_registered, *installed.names]
        hint = suggestion(name, known) or "."
        raise UnknownNetwork(
            f"no network is registered as `{name}`{hint} Name its module with --import, or in a "
            "config with plugins.imports"
        )
    found: type[Network] = installed[name].load()
    return found


def modules_for(name: str) -> list[str]:
    """What another process must import to find the network."""
    module = _registered[name].__module__ if name in _registered else None
    if module == "__main__":
        raise InputError(f"workers cannot import the network `{name}`; define it in a module")
    return [module] if module else []
