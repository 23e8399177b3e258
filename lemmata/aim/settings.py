"""How a campaign shares its work. Each amount is that of the first round."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Plan:
    # Where conjectures and lemmas come from.
    stuck: bool = True
    laws: bool = True
    speculation: bool = True
    # None: only with a network.
    prompted: bool | None = None
    hindsight: bool = True
    saturation: bool = True
    # Whether conjectures are assumed, to see which of them a goal needs.
    is_lazy: bool = True
    # Whether the shipped agent joins a campaign that has none, and in which round. Loading it takes
    # longer than the rounds before that, which settle most goals.
    pretrained: bool = False
    pretrained_round: int = 5

    # Each round gets so many times the work of the one before it.
    growth: float = 1.7
    # In expansions: for each goal, for all conjectures, and for a search that assumes them.
    goal_nodes: float = 25
    conjecture_nodes: float = 80
    lazy_nodes: float = 12
    # For the conjectures that a goal was seen to need: for each, and for all.
    wanted_nodes: float = 12
    pursuit_nodes: float = 50
    # In the explorer's units: for laws by size, for those of stuck terms, and for one such term.
    enumeration: float = 25_000
    speculation_work: float = 25_000
    speculation_depth: float = 3_000
    # How often the conjecturer is prompted with a stuck subgoal.
    prompts: float = 2
    # For completing the axioms of a theory that has no datatypes, in microseconds or so.
    saturation_work: float = 400_000
    # Turns of the hunt for a counterexample, for each symbol and rule of the theory.
    hunt_turns: float = 0.25

    # A conjecture's first search has so many expansions, and each later one so many times more.
    first_nodes: int = 8
    retry_growth: int = 3
    # So many more symbols make a conjecture worth half the expansions.
    size_to_halve: float = 2.5
    # A larger theorem that a search proves on its way is kept only if it was conjectured.
    max_hindsight_size: int = 18
    # Every other try leaves out this share of the lemmas, since one can lead a proof astray.
    left_out: float = 0.3
