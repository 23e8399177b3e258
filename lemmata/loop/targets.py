"""The plug-ins that a config names by Hydra's `_target_`."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import get_object, instantiate

from lemmata._peano import InputError
from lemmata.loop.blame import blaming
from lemmata.loop.user_plugins import UserPlugins
from lemmata.run.config.schema import PluginsConfig

Node = Mapping[str, Any]


def target_mistakes(config: PluginsConfig) -> Iterator[str]:
    """What can be told without making the plug-ins."""
    for key, node in _nodes(config).items():
        try:
            _prepared(key, node)
        except InputError as error:
            if hasattr(error, "__notes__"):
                raise
            yield str(error)


def instantiate_plugins(config: PluginsConfig) -> UserPlugins:
    made = {key: _instantiate(key, node) for key, node in _nodes(config).items()}

    def under(kind: str) -> dict[str, Any]:
        return {key.partition(".")[2]: each for key, each in made.items() if key.startswith(kind)}

    return UserPlugins.of(
        under("sources"),
        under("filters"),
        made.get("scorer"),
        under("callbacks"),
        made.get("admission"),
    )


def _nodes(config: PluginsConfig) -> dict[str, Any]:
    """A plug-in that is set to null is off."""
    kinds = {"sources": config.sources, "filters": config.filters, "callbacks": config.callbacks}
    nodes = {f"{kind}.{name}": each[name] for kind, each in kinds.items() for name in each}
    nodes |= {"scorer": config.scorer, "admission": config.admission}
    return {key: node for key, node in nodes.items() if node}


def _instantiate(key: str, node: Node) -> Any:
    arguments = _prepared(key, node)
    with blaming(key):
        try:
            plugin = instantiate(arguments, _convert_="all")
        except InstantiationException as error:
            raise (error.__cause__ or error) from None
    if "share" in node and "share" not in arguments:
        plugin.share = node["share"]
    return plugin


def _prepared(key: str, node: object) -> dict[str, Any]:
    """The node as Hydra is to get it: a function that takes the plug-in's argument is not called,
    and a source need not take its own `share`."""
    if not isinstance(node, Mapping) or not isinstance(node.get("_target_"), str):
        raise InputError(f"plugins.{key} needs a _target_, such as my_ideas.Converses")
    target, prepared = _find(key, node["_target_"]), dict(node)
    if key.startswith("sources.") and not _takes(target, "share"):
        prepared.pop("share", None)
    arguments = {name: each for name, each in prepared.items() if not name.startswith("_")}
    try:
        signature = inspect.signature(target)
    except ValueError:
        return prepared
    try:
        if "_args_" in node or node.get("_partial_"):
            signature.bind_partial(**arguments)
        elif not isinstance(target, type) and not key.startswith("sources."):
            prepared["_partial_"] = _binds(signature, None, **arguments)
            signature.bind(*[None][: prepared["_partial_"]], **arguments)
        else:
            signature.bind(**arguments)
    except TypeError as error:
        raise InputError(f"plugins.{key}: {node['_target_']}: {error}") from None
    return prepared


def _find(key: str, name: str) -> Callable[..., object]:
    try:
        target: Callable[..., object] = get_object(name)
    except (ImportError, ValueError) as error:
        cause = error.__cause__ or error
        module = getattr(cause, "name", None) or name
        is_absent = isinstance(cause, ImportError) and f"{name}.".startswith(f"{module}.")
        if not is_absent and cause is not error:
            with blaming(key):
                raise cause from None
        raise InputError(f"plugins.{key}: cannot find `{name}`: {cause}") from None
    if not callable(target):
        raise InputError(f"plugins.{key}: `{name}` is neither a class nor a function")
    return target


def _takes(target: Callable[..., object], name: str) -> bool:
    return name in inspect.signature(target).parameters


def _binds(signature: inspect.Signature, /, *positional: object, **named: object) -> bool:
    try:
        signature.bind(*positional, **named)
    except TypeError:
        return False
    return True
