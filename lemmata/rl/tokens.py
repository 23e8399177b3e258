"""A prompt and a reply as a trainer reads them: tokens, a mask and log-probabilities."""

import codecs
from collections.abc import Sequence
from typing import Any, NamedTuple

from lemmata.rl.servers import Prompt, Reply, Sampled

_MASKED = -100
# What Atropos's trainer takes for a token that was not sampled.
_NO_LOGPROB = 1.0
_PLACEHOLDER = "<<the reply>>"

_Scored = list[tuple[int, float]]


class Rollout(NamedTuple):
    tokens: list[int]
    mask: list[int]
    # One for each token, or None if the server's cannot be matched to the tokens.
    logprobs: list[float] | None


class Encoder:
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer

    def prompt(self, messages: list[dict[str, str]]) -> Prompt:
        """A template may rewrite a finished turn, so a reply itself never goes through it."""
        render = self._tokenizer.apply_chat_template
        opening = render(messages, tokenize=False, add_generation_prompt=True)
        whole = render([*messages, {"role": "assistant", "content": _PLACEHOLDER}], tokenize=False)
        ending = whole.rpartition(_PLACEHOLDER)[2].strip() or self._tokenizer.eos_token or ""
        return Prompt(messages, self._encode(opening), self._encode(ending))

    def rollout(self, prompt: Prompt, reply: Reply) -> Rollout:
        hidden = [_MASKED] * len(prompt.tokens)
        scored = self._scored(reply, prompt.ending)
        if not scored:
            completion = self._encode(reply.text) + prompt.ending
            return Rollout(prompt.tokens + completion, hidden + completion, None)
        tokens = [token for token, _ in scored]
        # Some servers leave out the token that ended the reply. Its probability is then unknown.
        is_ended = tokens[-1] in (*prompt.ending[:1], *self._tokenizer.all_special_ids)
        unscored = [] if is_ended else prompt.ending
        return Rollout(
            prompt.tokens + tokens + unscored,
            hidden + tokens + [_MASKED] * len(unscored),
            [_NO_LOGPROB] * len(prompt.tokens)
            + [logprob for _, logprob in scored]
            + [_NO_LOGPROB] * len(unscored),
        )

    def _scored(self, reply: Reply, ending: list[int]) -> _Scored | None:
        """The tokens as they were sampled, which encoding the text need not give."""
        sampled = reply.sampled
        numbered = [(each.token, each.logprob) for each in sampled if each.token is not None]
        if len(numbered) == len(sampled):
            return numbered
        usual = self._encode(reply.text)
        if len(sampled) - len(usual) in (0, 1):
            pairs = list(zip(usual + ending[:1], sampled, strict=False))
            if all(self._agrees(*pair) for pair in pairs[: len(usual)]):
                return [(token, each.logprob) for token, each in pairs]
        return self._by_pieces(sampled, reply.text, ending)

    def _agrees(self, token: int, sampled: Sampled) -> bool:
        """A part of a letter has no text to compare, and decoding may drop a leading blank."""
        text = self._decode([token])
        return "\ufffd" in text or text.strip() == sampled.piece.decode(errors="replace").strip()

    def _by_pieces(
        self, sampled: Sequence[Sampled], text: str, ending: list[int]
    ) -> _Scored | None:
        """Where pieces and tokens are not one to one, they share the pieces' probability."""
        letters = codecs.getincrementaldecoder("utf-8")(errors="replace")
        scored: _Scored = []
        pending = 0.0
        for each in sampled:
            pending += each.logprob
            if tokens := self._encode(letters.decode(each.piece)):
                scored += [(token, pending / len(tokens)) for token in tokens]
                pending = 0.0
        spelt = self._decode([token for token, _ in scored])
        return scored if spelt in (text, text + self._decode(ending[:1])) else None

    def _encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def _decode(self, tokens: list[int]) -> str:
        return str(self._tokenizer.decode(tokens, clean_up_tokenization_spaces=False))
