"""The theorems of a file."""

from collections.abc import Sequence

from lemmata.envs.backend import ProverLost, Rejected
from lemmata.envs.problem import FileTheorem, whole_file
from lemmata.envs.provers import StrPath
from lemmata.envs.settings import DEFAULT_MEMORY_MB, DEFAULT_OPEN_TIMEOUT, require_seconds
from lemmata.envs.supply import shared_stable


def list_theorems(
    file: StrPath,
    *,
    project: StrPath | None = None,
    axioms: Sequence[str] = (),
    timeout: float = DEFAULT_OPEN_TIMEOUT,
) -> list[FileTheorem]:
    """A file's theorems in order, each with its problem and its own proof."""
    require_seconds("timeout", timeout)
    whole, ticket = whole_file(file, project, axioms), object()
    stable = shared_stable(DEFAULT_MEMORY_MB)
    prover, _ = stable.claim(ticket, whole)
    try:
        return prover.theorems(whole, timeout)
    except Rejected as error:
        raise ProverLost(f"reading {whole.file} failed: {error}", error.timed_out) from error
    finally:
        stable.release(ticket)
