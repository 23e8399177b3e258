"""One request to a model's server, by OpenAI's chat API or by vLLM's `/generate`."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

import msgspec
import openai


class Prompt(NamedTuple):
    messages: list[Any]
    tokens: list[int]
    # The tokens that end a reply.
    ending: list[int]


class Sampled(NamedTuple):
    """A token of a reply. A server gives its number, its text, or both."""

    token: int | None
    piece: bytes
    logprob: float


class Reply(NamedTuple):
    text: str
    # `empty` or `cut_off`, if it is no whole answer.
    defect: str | None
    sampled: tuple[Sampled, ...] = ()


class NoReply(Exception):
    def __init__(self, reason: str, is_refusal: bool = False) -> None:
        super().__init__(reason)
        self.is_refusal = is_refusal


class Server(Protocol):
    async def replies(
        self, prompt: Prompt, settings: Mapping[str, Any], with_logprobs: bool
    ) -> list[Reply]:
        """At least one. `settings` are fields of the request, such as `n`."""


class _Logprob(msgspec.Struct):
    token: str
    logprob: float
    bytes: list[int] | None = None


class _Generated(msgspec.Struct):
    text: list[str]
    finish_reasons: list[str | None]
    # For each reply and each of its tokens, the token's number with its log-probability.
    logprobs: list[list[list[dict[int, float]]]]


class ChatServer:
    def __init__(self, client: openai.AsyncOpenAI, model: str) -> None:
        self._client, self._model = client, model
        self._takes_logprobs = True

    async def replies(
        self, prompt: Prompt, settings: Mapping[str, Any], with_logprobs: bool
    ) -> list[Reply]:
        asks = with_logprobs and self._takes_logprobs
        body = {"model": self._model, "messages": prompt.messages}
        try:
            wanted = {"logprobs": True} if asks else {}
            response = await _post(
                self._client, "/chat/completions", {**body, **wanted, **settings}
            )
        except NoReply as error:
            if not (asks and error.is_refusal and "logprob" in str(error).lower()):
                raise
            self._takes_logprobs = False
            return await self.replies(prompt, settings, with_logprobs=False)
        choices = _field(response, "choices")
        replies = [
            _reply(_field(each, "message", "content"), _field(each, "finish_reason"), _listed(each))
            for each in (choices if isinstance(choices, list) else [])
        ]
        return _some(replies, self._client, response)


class GenerateServer:
    """Atropos's example trainer keeps such a server at its own weights."""

    def __init__(self, client: openai.AsyncOpenAI) -> None:
        self._client = client
        self._address = f"{str(client.base_url).rstrip('/').removesuffix('/v1')}/generate"

    async def replies(
        self, prompt: Prompt, settings: Mapping[str, Any], with_logprobs: bool
    ) -> list[Reply]:
        body = {"prompt": {"prompt_token_ids": prompt.tokens}, "logprobs": 0, **settings}
        response = await _post(self._client, self._address, body)
        try:
            given = msgspec.convert(response, _Generated, str_keys=True)
            replies = [
                _reply(text, reason, tuple(_numbered(entry) for entry in entries))
                for text, reason, entries in zip(
                    given.text, given.finish_reasons, given.logprobs, strict=True
                )
            ]
        except (msgspec.ValidationError, ValueError, IndexError):
            replies = []
        return _some(replies, self._client, response)


async def _post(client: openai.AsyncOpenAI, path: str, body: Mapping[str, Any]) -> object:
    try:
        return await client.post(path, body=body, cast_to=object)
    except openai.APIStatusError as error:
        reason = f"{client.base_url}: status {error.status_code}: {error.response.text[:500]}"
        raise NoReply(reason, is_refusal=error.status_code in (400, 422)) from error
    except (openai.OpenAIError, ValueError) as error:
        raise NoReply(f"{client.base_url}: {error}") from error


def _some(replies: list[Reply | None], client: openai.AsyncOpenAI, response: object) -> list[Reply]:
    """Some servers send errors with a 200."""
    if not (found := [each for each in replies if each]):
        raise NoReply(f"{client.base_url} gave no reply: {str(response)[:200]}")
    return found


def _field(value: object, *path: str) -> object:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _reply(text: object, reason: object, sampled: tuple[Sampled, ...]) -> Reply | None:
    """None if the server, and not the model, ended it: its text may be an error message."""
    text = text or ""
    if reason not in ("stop", "eos", "eos_token", "length") or not isinstance(text, str):
        return None
    # A lone surrogate is valid JSON, but no tokenizer takes it.
    text = text.encode(errors="replace").decode()
    defect = "cut_off" if reason == "length" else None if text.strip() else "empty"
    return Reply(text, defect, sampled if all(math.isfinite(s.logprob) for s in sampled) else ())


def _numbered(entry: list[dict[int, float]]) -> Sampled:
    """The sampled token is listed first."""
    (token, logprob), *_ = entry[0].items()
    return Sampled(token, b"", logprob)


def _listed(choice: object) -> tuple[Sampled, ...]:
    """vLLM gives the tokens' numbers too, if it is asked to `return_token_ids`."""
    try:
        entries = msgspec.convert(_field(choice, "logprobs", "content"), list[_Logprob])
        numbers = msgspec.convert(_field(choice, "token_ids") or [], list[int])
        tokens = numbers if len(numbers) == len(entries) else [None] * len(entries)
        return tuple(
            Sampled(token, bytes(each.bytes) if each.bytes else each.token.encode(), each.logprob)
            for token, each in zip(tokens, entries, strict=True)
        )
    except (msgspec.ValidationError, ValueError):
        return ()
