"""Where environments get their provers: from this process's shared stable, or a pool's own."""

import math
from functools import cache

from lemmata.envs.backend import Backend
from lemmata.envs.registry import FACTORIES
from lemmata.envs.stable import Stable

_MAX_IDLE_PROVERS = 4


@cache
def shared_stable(memory_mb: int) -> Stable[Backend]:
    return Stable(lambda each: FACTORIES[each.prover](memory_mb), math.inf, _MAX_IDLE_PROVERS)


def pool_stable(capacity: int, memory_mb: int, ray: bool) -> Stable[Backend]:
    if not ray:
        return Stable(lambda each: FACTORIES[each.prover](memory_mb), capacity, capacity)
    from lemmata.envs.actors import ActorBackend, require_cluster

    require_cluster()
    return Stable(lambda each: ActorBackend(FACTORIES[each.prover], memory_mb), capacity, capacity)
