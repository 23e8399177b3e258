"""Getting whole replies from OpenAI-compatible servers that fail, stop short or ignore `n`."""

import asyncio
import itertools
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import openai

_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 30.0
# Beyond this the model is unlikely ever to fill the group.
_SAMPLES_PER_REPLY = 4


class Endpoint(NamedTuple):
    client: openai.AsyncOpenAI
    model: str


class Reply(NamedTuple):
    text: str
    # `empty` or `cut_off`, if it is no whole answer.
    defect: str | None


class Sampler:
    def __init__(
        self,
        endpoints: Sequence[Endpoint],
        retries: int,
        temperature: float,
        extra_body: Mapping[str, Any],
    ) -> None:
        self._endpoints = itertools.cycle(endpoints)
        self._retries, self._temperature, self._extra_body = retries, temperature, extra_body
        self._takes_n = True
        self.counts: Counter[str] = Counter()
        self.last_failure: str | None = None

    async def sample(
        self, messages: Sequence[Any], count: int, max_tokens: int, *, only_whole: bool
    ) -> list[Reply]:
        """`count` replies, or fewer if retries run out. With `only_whole`, others are redrawn."""
        replies: list[Reply] = []
        failures = drawn = 0
        while len(replies) < count and drawn < _SAMPLES_PER_REPLY * count:
            missing = count - len(replies)
            sizes = [missing] if self._takes_n else [1] * missing
            batches = await asyncio.gather(*(self._request(messages, n, max_tokens) for n in sizes))
            new = [reply for batch in batches for reply in batch]
            drawn += len(new)
            replies += [reply for reply in new if not (only_whole and reply.defect)]
            if not new:
                failures += 1
                if failures > self._retries:
                    break
                wait = min(_FIRST_WAIT_SECONDS * 2 ** (failures - 1), _LONGEST_WAIT_SECONDS)
                await asyncio.sleep(wait * random.uniform(0.5, 1))
        # Some servers decode greedily whatever the temperature, and then a group teaches nothing.
        if repeats := len(replies) - len(set(replies)):
            self.counts["repeated_replies"] += repeats
        return replies

    async def _request(self, messages: Sequence[Any], count: int, max_tokens: int) -> list[Reply]:
        client, model = next(self._endpoints)
        try:
            response = await client.chat.completions.create(
                model=model,
                messages=messages,
                n=count,
                max_tokens=max_tokens,
                temperature=self._temperature,
                extra_body=self._extra_body,
            )
        except (openai.OpenAIError, ValueError) as error:
            # Some servers give one reply a request, and refuse to be asked for more.
            if count > 1 and isinstance(
                error, openai.BadRequestError | openai.UnprocessableEntityError
            ):
                self._takes_n = False
            return self._failed(f"{client.base_url}: {error}")
        # The client does not validate what it returns, and some servers send errors with a 200.
        choices = getattr(response, "choices", None)
        listed = choices[:count] if isinstance(choices, list) else []
        replies = [reply for choice in listed if (reply := _reply(choice))]
        if not replies:
            return self._failed(f"{client.base_url} gave no reply: {str(response)[:200]}")
        self.counts["replies"] += len(replies)
        self.counts.update(f"{reply.defect}_replies" for reply in replies if reply.defect)
        if len(replies) < count:
            self.counts["short_responses"] += 1
        return replies

    def _failed(self, reason: str) -> list[Reply]:
        self.counts["failed_requests"] += 1
        self.last_failure = reason
        return []


def _reply(choice: object) -> Reply | None:
    """None if the server, and not the model, ended it: its text may be an error message."""
    reason = getattr(choice, "finish_reason", None)
    text = getattr(getattr(choice, "message", None), "content", None) or ""
    if reason not in ("stop", "eos", "eos_token", "length") or not isinstance(text, str):
        return None
    # A lone surrogate is valid JSON, but no tokenizer takes it.
    text = text.encode(errors="replace").decode()
    return Reply(text, "cut_off" if reason == "length" else None if text.strip() else "empty")
