"""Getting whole replies from servers that fail, stop short or ignore `n`."""

import asyncio
import itertools
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from lemmata.rl.servers import NoReply, Prompt, Reply, Server

_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 30.0
# Beyond this the model is unlikely ever to fill the group.
_SAMPLES_PER_REPLY = 4


class Sampler:
    def __init__(
        self,
        servers: Sequence[Server],
        retries: int,
        temperature: float,
        extra_body: Mapping[str, Any],
    ) -> None:
        self._servers = itertools.cycle(servers)
        self._retries, self._temperature, self._extra_body = retries, temperature, extra_body
        self._takes_n = True
        self.counts: Counter[str] = Counter()
        self.last_failure: str | None = None

    async def sample(
        self, prompt: Prompt, count: int, max_tokens: int, *, for_training: bool
    ) -> list[Reply]:
        """`count` replies, or fewer if retries run out.

        Those for training come with log-probabilities, and any that is not whole is redrawn.
        """
        replies: list[Reply] = []
        failures = drawn = 0
        while len(replies) < count and drawn < _SAMPLES_PER_REPLY * count:
            missing = count - len(replies)
            sizes = [missing] if self._takes_n else [1] * missing
            requests = (self._request(prompt, n, max_tokens, for_training) for n in sizes)
            batches = await asyncio.gather(*requests)
            new = [reply for batch in batches for reply in batch]
            drawn += len(new)
            replies += [reply for reply in new if not (for_training and reply.defect)]
            if not new:
                failures += 1
                if failures > self._retries:
                    break
                wait = min(_FIRST_WAIT_SECONDS * 2 ** (failures - 1), _LONGEST_WAIT_SECONDS)
                await asyncio.sleep(wait * random.uniform(0.5, 1))
        # Some servers decode greedily whatever the temperature, and then a group teaches nothing.
        if repeats := len(replies) - len({(each.text, each.defect) for each in replies}):
            self.counts["repeated_replies"] += repeats
        return replies

    async def _request(
        self, prompt: Prompt, count: int, max_tokens: int, with_logprobs: bool
    ) -> list[Reply]:
        settings = {"n": count, "max_tokens": max_tokens, "temperature": self._temperature}
        try:
            server = next(self._servers)
            replies = await server.replies(prompt, {**settings, **self._extra_body}, with_logprobs)
        except NoReply as error:
            # Some servers give one reply a request, and refuse to be asked for more.
            if count > 1 and error.is_refusal:
                self._takes_n = False
            self.counts["failed_requests"] += 1
            self.last_failure = str(error)
            return []
        del replies[count:]
        self.counts["replies"] += len(replies)
        self.counts.update(f"{reply.defect}_replies" for reply in replies if reply.defect)
        if len(replies) < count:
            self.counts["short_responses"] += 1
        return replies
