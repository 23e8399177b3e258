"""The states of plug-ins as bytes. As with a checkpoint, loading them runs no code."""

import io
import pickle
from collections.abc import Mapping
from typing import Any

import msgspec

from lemmata._peano import InputError
from lemmata.logic.statement import Statement, Variable

States = dict[str, Any]


def encode_states(states: Mapping[str, Any]) -> bytes:
    """Refuses a state that could not be loaded, while its plug-in can still be mended."""
    encoded = {}
    for name, state in states.items():
        try:
            encoded[name] = _encode(state)
            _decode(encoded[name])
        except (pickle.PickleError, AttributeError, TypeError) as error:
            raise InputError(
                f"the state_dict() of the plug-in {name} cannot be stored. It may hold numbers, "
                "text, lists, tuples, sets, dicts, Counters, tensors and Statements"
            ) from error
    return msgspec.msgpack.encode(encoded)


def decode_states(content: bytes) -> States:
    encoded = msgspec.msgpack.decode(content, type=dict[str, bytes])
    return {name: _decode(each) for name, each in encoded.items()}


def states_of_version_1(memory: bytes) -> bytes:
    """Format version 1 kept those of our own sources in the memory's `agenda`."""
    agenda = msgspec.json.decode(memory)["agenda"]
    failed, suggested = {"failed": agenda["failed"]}, {"suggested": agenda["suggested"]}
    return encode_states({"sources.retry": failed, "sources.subgoal": suggested})


def _encode(state: object) -> bytes:
    import torch

    buffer = io.BytesIO()
    torch.save(state, buffer)
    return buffer.getvalue()


def _decode(content: bytes) -> Any:
    import torch

    with torch.serialization.safe_globals([Statement, Variable, frozenset]):
        return torch.load(io.BytesIO(content), map_location="cpu", weights_only=True)
