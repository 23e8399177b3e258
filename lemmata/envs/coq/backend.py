"""Coq's side of an environment."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.envs.backend import Rejected
from lemmata.envs.coq import sentences
from lemmata.envs.coq.client import CoqClient
from lemmata.envs.coq.document import Document, run_sentence
from lemmata.envs.coq.sentences import BULLET, SELECTOR, THEOREM, Block
from lemmata.envs.problem import FileTheorem, Problem, find_theorem
from lemmata.envs.process import Countdown
from lemmata.envs.records import Goals, Premise
from lemmata.envs.retrieval import Candidate, Index
from lemmata.envs.settings import Retrieval

_THEOREM_KINDS = "Theorem Lemma Fact Remark Property Proposition Corollary Axiom Conjecture"
_UNFINISHED = re.compile(r"(Proof|Admitted|Abort)\s*\.")

# Only for a clearer message: brackets keep out every command.
_COMMON_COMMAND = re.compile(
    r"(Admitted|Abort|Qed|Defined|Proof|Axiom|Theorem|Lemma|Definition|Require|Set|Unset)(?=\.?\s|\.$)"
)


class _Stage(NamedTuple):
    state: int
    open_braces: int
    goals: Goals


class CoqBackend:
    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._client: CoqClient | None = None
        self._document: Document
        self._index: tuple[object, Index] | None = None

    def open(self, problem: Problem, timeout: float) -> Goals:
        clock, (listed, outlines) = Countdown(timeout), sentences.read(problem.source)
        if problem.statement is None:
            self._outline = outlines[find_theorem(problem, [each.name for each in outlines])]
            count = self._outline.statement
            self._statement = listed[count].code
        else:
            count, self._statement = len(listed), _as_theorem(problem.statement)
        client = self._warm_client(problem)
        self._document.go_to(problem, listed[:count], clock)
        self._problem, self._context = problem, (problem.source, count)
        if problem.statement is None:
            for sentence in listed[count : self._outline.first_tactic]:
                run_sentence(client, problem, sentence, clock)
            goals = client.goals(clock.left())
        else:
            try:
                client.add(self._statement, clock.left())
                goals = client.goals(clock.left())
            except Rejected as error:
                raise error if error.timed_out else InputError(f"statement: {error}") from None
        self._stages = [_Stage(client.tip, 0, goals)]
        return goals

    def run(self, depth: int, tactics: Sequence[str], timeout: float) -> Goals:
        clock, codes = Countdown(timeout), [code for each in tactics for code in _codes(each)]
        guarded = [_as_tactic(code) for code in codes]
        client = self._at(depth, clock)
        braces, goals = self._stages[depth].open_braces, self._stages[depth].goals
        for code, sentence in zip(codes, guarded, strict=True):
            if not goals and code != "}":
                raise Rejected("No such goal.")
            client.add(sentence, clock.left())
            goals = client.goals(clock.left())
            braces += code.endswith("{") - (code == "}")
        if not goals:
            self._finish(client, braces, clock)
        self._stages.append(_Stage(client.tip, braces, goals))
        return goals

    def moves(self, depth: int) -> list[tuple[str, bool]]:
        return []

    def retrieve(
        self, depth: int, query: str | None, options: Retrieval, timeout: float
    ) -> tuple[Premise, ...]:
        clock, key = Countdown(timeout), (self._context, options)
        client = self._at(depth, clock)
        if self._index is None or self._index[0] != key:
            self._index = key, Index(self._candidates(client, clock), options)
        goal = self._stages[depth].goals[0]
        words = " ".join([*(each.type for each in goal.hypotheses), goal.conclusion])

        def body(each: Candidate) -> str | None:
            if each.is_theorem or not options.print_definitions:
                return None
            return _definition(each.name, client.query(f"Print Term {each.name}.", clock.left()))

        best = self._index[1].best(query or words)
        return tuple(Premise(c.name, c.kind, c.text, body(c), score) for c, score in best)

    def dump(self, tactics: Sequence[str], timeout: float) -> str:
        problem, (listed, _) = self._problem, sentences.read(self._problem.source)
        codes = [code for each in tactics for code in _codes(each)]
        proof = "".join(f"  {code}\n" for code in codes + ["}"] * self._stages[-1].open_braces)
        blocks: list[Block] = []
        if problem.statement is not None:
            for sentence in listed:
                sentences.track_blocks(blocks, sentence.code)
            before = f"{problem.source.rstrip()}\n\n{self._statement}\nProof.".lstrip()
            return f"{before}\n{proof}Qed.\n{_endings(blocks)}"
        _, _, first_tactic, ending, enclosing = self._outline
        is_transparent = ending < len(listed) and listed[ending].code.startswith("Defined")
        text = f"{problem.source[: listed[first_tactic - 1].end]}\n{proof}"
        text += "Defined.\n" if is_transparent else "Qed.\n"
        blocks += enclosing
        # A module with a signature can end only once all of its fields are there.
        for sentence in listed[ending + 1 :]:
            if not any(block.is_constrained for block in blocks):
                break
            text += f"{sentence.code}\n"
            sentences.track_blocks(blocks, sentence.code)
        return text + _endings(blocks)

    def theorems(self, file: Problem, timeout: float) -> list[FileTheorem]:
        listed, outlines = sentences.read(file.source)
        found = []
        for name, statement, first_tactic, ending, _ in outlines:
            tactics = tuple(each.code for each in listed[first_tactic:ending])
            is_whole = ending < len(listed) and re.search("Qed|Defined", listed[ending].code)
            problem, text = replace(file, name=name), listed[statement].code
            found.append(FileTheorem(name, problem, text, tactics if is_whole else None))
        return found

    def close(self) -> None:
        if self._client is not None:
            self._client.process.close()
        self._client = None

    def _warm_client(self, problem: Problem) -> CoqClient:
        client = self._client
        is_fit = client is not None and client.process.is_fit and not self._document.is_worn
        if client is None or client.project != problem.project or not is_fit:
            self.close()
            client = self._client = CoqClient(problem.project, self._memory_mb)
            self._document = Document(client)
        return client

    def _at(self, depth: int, clock: Countdown) -> CoqClient:
        assert self._client is not None, "a problem is open"
        del self._stages[depth + 1 :]
        self._client.back_to(self._stages[depth].state, clock.left())
        return self._client

    def _finish(self, client: CoqClient, open_braces: int, clock: Countdown) -> None:
        """Tactics can leave a term that is ill typed or unguarded. Only `Qed` asks the kernel."""
        for sentence in ["}"] * open_braces + ["Qed."]:
            client.add(sentence, clock.left())
        client.execute(clock.left())
        name = THEOREM.findall(self._statement)[0]
        report = "\n".join(client.query(f"Print Assumptions {name}.", clock.left()))
        if not re.search("^(Closed under|Section Variables:|Axioms:)", report, re.MULTILINE):
            raise Rejected(f"Coq does not say what the proof assumes: {report}")
        # A section's variables are hypotheses of the statement.
        _, _, assumed = report.partition("Axioms:\n")
        for used in re.findall(r"^[^\s:]+", assumed, re.MULTILINE):
            if not any(
                f".{a}".endswith(f".{used}") or used.endswith(f".{a}") for a in self._problem.axioms
            ):
                raise Rejected(f"the proof rests on the axiom `{used}`, which is not allowed")

    def _candidates(self, client: CoqClient, clock: Countdown) -> list[Candidate]:
        kinds = " | ".join(f"is:{kind}" for kind in _THEOREM_KINDS.split())
        listing = client.query(f"Search [{kinds}].", clock.left())
        theorems = {each.partition(":")[0] for each in listing}
        context = {each.name for each in self._stages[-1].goals[0].hypotheses}
        return [
            Candidate(name, name in theorems, is_local, " ".join(type_.split()))
            for name, is_local, type_ in sorted(client.search(clock.left()))
            if name not in context
        ]


def _as_theorem(statement: str) -> str:
    listed, rest = sentences.split(statement)
    if rest:
        listed, rest = sentences.split(f"{statement}\n.")
    codes = [each.code for each in listed]
    if rest or not codes or not all(map(_UNFINISHED.fullmatch, codes[1:])):
        raise InputError("the statement must be one sentence; put what precedes it in the header")
    code = f"{codes[0][:-1].rstrip()}."
    return code if THEOREM.match(code) else f"Theorem goal : {code.removeprefix('Goal ')}"


def _codes(tactic: str) -> list[str]:
    """Coq would drop all but the first sentence in silence, so each is sent by itself."""
    listed, rest = sentences.split(tactic)
    if rest:
        listed, rest = sentences.split(f"{tactic.rstrip()}.")
    if rest or not listed:
        raise Rejected("expected a tactic, with all of its comments and strings closed")
    return [each.code for each in listed]


def _as_tactic(code: str) -> str:
    """In brackets only a tactic parses, so no command can run, whatever it is called."""
    if BULLET.fullmatch(code) or re.fullmatch(r"Unshelve\s*\.", code):
        return code
    if command := _COMMON_COMMAND.match(code):
        raise Rejected(f"`{command[0]}` is a command, and a step must be a tactic")
    selector = SELECTOR.match(code)
    prefix = selector[0] if selector else ""
    body = code[len(prefix) :].rstrip(".")
    depth = 0
    for bracket in re.findall(r"[()]", re.sub(r'"[^"]*"', "", body)):
        depth += 1 if bracket == "(" else -1
        if depth < 0:
            raise Rejected("Syntax error: a `)` closes nothing.")
    return f"{prefix}( {body} ){code[len(prefix) + len(body) :]}"


def _definition(name: str, printed: list[str]) -> str | None:
    """Coq prints `name = body`, then the type and remarks; or a whole inductive type."""
    text = "\n".join(printed).partition("\n\n")[0]
    body = re.match(rf"{re.escape(name)}\s+=\s+(.*)\n\s+: ", text, re.DOTALL)
    return body[1] if body else text if ":=" in text else None


def _endings(blocks: Sequence[Block]) -> str:
    return "".join(f"End {block.name}.\n" for block in reversed(blocks))
