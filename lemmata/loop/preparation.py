"""Reading and checking all that a job takes from outside, before any long work."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lemmata._peano import InputError
from lemmata.agent.registry import find_network, import_modules, modules_for
from lemmata.agent.settings import OWN_NETWORKS, PORTABLE_NETWORK
from lemmata.agent.shipped import PRETRAINED
from lemmata.logic.files import is_problem_file
from lemmata.logic.statement import Statement
from lemmata.logic.theory import Theory
from lemmata.loop.blame import is_from_plugin
from lemmata.loop.inheritance import inherit, inherit_network
from lemmata.loop.targets import target_mistakes
from lemmata.prover.analysis import Analyser
from lemmata.run.config.job import Job
from lemmata.run.config.mistakes import raise_together
from lemmata.run.inputs import (
    Inputs,
    read_pinned,
    read_statement_sets,
)
from lemmata.run.monitoring.objective import require_metric
from lemmata.run.storage.directory import already_a_run, holds_a_run
from lemmata.run.theories import changed_theories, read_theories


class Prepared(NamedTuple):
    inputs: Inputs
    warnings: list[str]


def prepare(job: Job, pinned: Iterable[str | Statement] = ()) -> Prepared:
    """Completes the job's config. Raises one `InputError` that names all its mistakes."""
    config, mistakes, prepared = job.config, list(job.mistakes), None

    @contextlib.contextmanager
    def noting() -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if is_from_plugin(error):
                raise
            mistakes.append(str(error))

    # A user's modules may lie where they typed the command, and never hide installed ones.
    if config.plugins != type(config.plugins)() and str(job.origin) not in sys.path:
        sys.path.append(str(job.origin))
    with contextlib.chdir(job.origin):
        if not job.resumes and not job.may_rename and holds_a_run(job.run_dir):
            mistakes.append(str(already_a_run(job.run_dir)))
        with noting():
            import_modules(config.plugins.imports)
            if config.agent.policy.network not in OWN_NETWORKS:
                find_network(config.agent.policy.network)
                modules_for(config.agent.policy.network)
        mistakes += target_mistakes(config.plugins)
        with noting():
            require_metric(config.job.metric)
        mistakes += (missing := [] if job.resumes else _missing_files(job))
        # A theory that is in doubt would only bring mistakes that are none.
        doubts = [*job.mistakes, *missing]
        if not any(key in each for each in doubts for key in ("theory", "agent_path", "goals:")):
            with noting():
                prepared = _resumed(job) if job.resumes else _begun(job, whole=not mistakes)
    raise_together(mistakes)
    assert prepared is not None
    _pin(job, prepared.inputs, [pinned] if isinstance(pinned, str) else list(pinned))
    return prepared


def _pin(job: Job, inputs: Inputs, more: list[str | Statement]) -> None:
    if not (more or inputs.pinned):
        return
    if inputs.theories:
        raise InputError("pinned lemmas are of one theory, so not for `theories`")
    if more and not job.config.library.enabled:
        raise InputError("pinned lemmas need library.enabled")
    theory = Theory.from_record(inputs.theory)
    inputs.pinned = list(dict.fromkeys([*inputs.pinned, *(theory.canonical(str(e)) for e in more)]))
    evidence = Analyser(theory, job.config.agent.search).counterexamples(inputs.pinned)
    raise_together(
        f"the pinned lemma {text} is false:\n{counterexample}"
        for text, counterexample in zip(inputs.pinned, evidence, strict=True)
        if counterexample is not None
    )


def _missing_files(job: Job) -> list[str]:
    config = job.config
    paths = [("theory.path", config.theory.path)]
    paths += [] if config.agent_path == PRETRAINED else [("agent_path", config.agent_path)]
    paths += [("goals", config.goals), ("fixed_statements_path", config.fixed_statements_path)]
    paths.append(("library.pinned", config.library.pinned))
    paths += [("theory.statement_sets", path) for path in config.theory.statement_sets or []]
    return [
        f"{key}: there is no file or folder {path}"
        for key, path in paths
        if path is not None and not os.path.exists(os.path.expanduser(path))  # noqa: PTH110, PTH111
    ]


def _begun(job: Job, whole: bool) -> Prepared | None:
    config = job.config
    if config.theories:
        return _begun_with_several(job)
    has_theory = config.agent_path is not None or {"theory.name", "theory.path"} & job.chosen
    if config.goals is not None and is_problem_file(config.goals) and not has_theory:
        config.theory.path = config.goals
    theory = config.theory.load() if config.agent_path is None else inherit(config, job.chosen)
    config.theory.name, config.theory.premises = theory.name, theory.premises
    return Prepared(Inputs.gather(config, theory), theory.warnings) if whole else None


def _begun_with_several(job: Job) -> Prepared:
    """It is scored on no statement set, since those are of one theory."""
    config, policy = job.config, job.config.agent.policy
    if {"theory.name", "theory.path"} & job.chosen:
        raise InputError("choose `theory` or `theories`, not both")
    if key := next((key for key in sorted(job.chosen) if key.startswith("theory.")), None):
        raise InputError(f"{key} is of one theory, so not for `theories`")
    agent = None if config.agent_path is None else inherit_network(config, job.chosen)
    if policy.type == "LM" and not find_network(policy.network).is_portable:
        raise InputError(
            f"the network `{policy.network}` serves one theory, so `theories` needs "
            f"`{PORTABLE_NETWORK}` or a subclass of `PortableNetwork`"
        )
    theories = read_theories(config)
    if config.iterations is None and config.time_budget is None:
        config.iterations = len(theories) * config.iterations_per_theory
    records = [theory.record() for theory in theories]
    inputs = Inputs(records[0], {}, None, theories=records)
    distinct = dict.fromkeys(theories)
    if agent is not None and config.library.enabled:
        inputs.inherited = {it.name: kept for it in distinct if (kept := agent.lemmas_for(it))}
    return Prepared(inputs, [warning for theory in distinct for warning in theory.warnings])


def _resumed(job: Job) -> Prepared:
    config, inputs, changed = job.config, Inputs.read(job.run_dir), []
    if "theory.statement_sets" in job.given and not inputs.theories:
        inputs.statement_sets = read_statement_sets(config, Theory.from_record(inputs.theory))
    if "library.pinned" in job.given:
        inputs.pinned = read_pinned(config, Theory.from_record(inputs.theory))
    if inputs.theories:
        changed = changed_theories(config, inputs.theories)
    elif _has_changed(config.theory.load, inputs.theory["source"]):
        changed = [config.theory.path or config.theory.name]
    warnings = [
        f"{name} has changed since this run began, and the run keeps its own copy. "
        "To learn the new theory, start a new run"
        for name in changed
    ]
    return Prepared(inputs, warnings)


def _has_changed(load: Callable[[], Theory], source: str) -> bool:
    try:
        return load().source != source
    except InputError as error:
        # A run may have been moved away from its theory's file.
        return not str(error).startswith(("cannot read", "unknown theory"))
