"""What a mathematician would leave out of a library, and what they would not."""

import pytest

from lemmata.library.admission import Library
from lemmata.library.algebra import law_of, order_laws
from lemmata.library.ranking import best_first
from lemmata.library.rearrangement import Rearranger
from lemmata.library.settings import LibrarySettings
from lemmata.library.vacuity import Vacuity
from lemmata.logic.lemmas import Lemma
from lemmata.prover.results import Proof
from lemmata.prover.settings import Tuning

AXIOMS = [
    "(= (+ (+ 'a 'b) 'c) (+ 'a (+ 'b 'c)))",
    "(= (+ 'a 'b) (+ 'b 'a))",
    "(= (+ 'a o) 'a)",
    "(= (+ 'a (neg 'a)) o)",
    "(= (* (* 'a 'b) 'c) (* 'a (* 'b 'c)))",
    "(= (* 'a i) 'a)",
    "(= (* 'a (+ 'b 'c)) (+ (* 'a 'b) (* 'a 'c)))",
]
RING = """= : [('t : type) -> 't -> 't -> prop].
R : type. o : R. i : R. + : [R -> R -> R]. * : [R -> R -> R]. neg : [R -> R].
""" + "".join(f"axiom_{number} : {text}.\n" for number, text in enumerate(AXIOMS))
ORDER = """data bool { false. true. } data nat { z. s nat. }
function le : [nat -> nat -> bool] {
    (le z 'b) = true. (le (s 'a) z) = false. (le (s 'a) (s 'b)) = (le 'a 'b). }
function max : [nat -> nat -> nat] {
    (max z 'b) = 'b. (max (s 'a) z) = (s 'a). (max (s 'a) (s 'b)) = (s (max 'a 'b)). }"""


def offered_after(library, theory, *statements):
    """The library takes proofs as checked, so these have none."""
    proofs = [Proof(theory.canonical(each), [], ["induct"], 1, []) for each in statements]
    library.update(0, proofs)
    return {lemma.statement for lemma in library.offered()}


@pytest.mark.parametrize(
    ("statement", "is_given"),
    [
        ("(= (+ 'a (+ 'b (neg 'a))) 'b)", True),
        ("(= (+ (neg (+ 'b 'a)) (+ 'c (+ 'a 'b))) 'c)", True),
        ("(= (+ (* 'a 'b) (+ 'c (* 'a 'd))) (+ (* 'a (+ 'd 'b)) 'c))", True),
        ("(= (+ o 'a) 'a)", False),
        ("(= (* 'a (+ 'b 'c)) (+ (* 'a 'c) (* 'a 'b)))", False),
        ("(= (neg (+ 'a 'b)) (+ (neg 'a) (neg 'b)))", False),
        ("(= (+ 'a (+ 'b 'c)) (+ 'b (+ 'a 'c)))", False),
        ("(= (+ 'c (* 'a 'b)) (+ (* 'b 'a) 'c))", False),
        ("[(= (+ 'a 'b) (+ 'a 'c)) -> (= 'b 'c)]", False),
    ],
)
def test_what_only_rearranges_the_axioms_of_a_ring(theory_from, statement, is_given):
    ring = theory_from(RING)
    assert Rearranger(ring.statements(AXIOMS)).gives(ring.statement(statement)) == is_given
    assert not Rearranger(ring.statements(AXIOMS[1:])).gives(ring.statement(statement))


def test_one_of_many_rearrangements_is_admitted(theory_from):
    ring = theory_from(RING)
    rearranged = [
        "(= (+ 'a (neg (+ 'a 'b))) (neg 'b))",
        "(= (+ (neg (+ 'a 'b)) 'a) (neg 'b))",
        "(= (+ 'a (neg (+ 'b 'a))) (neg 'b))",
        "(= (+ 'c (+ 'a (neg (+ 'b 'c)))) (+ 'a (neg 'b)))",
    ]
    library = Library(ring, [], LibrarySettings(), Tuning())
    assert len(offered_after(library, ring, *rearranged, AXIOMS[0])) == 1


def test_the_laws_of_an_order_stay_in_a_full_library(theory_from):
    order = theory_from(ORDER)
    laws = [
        "(= (max 'a 'b) (max 'b 'a))",
        "(= (max 'a (max 'b 'c)) (max 'b (max 'a 'c)))",
        "(= (max 'a (max 'b 'c)) (max (max 'a 'b) 'c))",
        "[(= (le 'b 'c) true) -> (= true (le 'a 'b)) -> (= (le 'a 'c) true)]",
        "[(= (le 'a 'b) true) -> (= (le 'b 'a) true) -> (= 'a 'b)]",
    ]
    library, kept = Library(order, [], LibrarySettings(max_lemmas=2), Tuning()), laws[:]
    offered_after(library, order, *laws, "(= (max (max 'a 'b) 'c) (max 'a (max 'b 'c)))")
    kept.append("(= (max 'a 'a) 'a)")
    assert offered_after(library, order, kept[-1]) == set(map(order.canonical, kept))
    assert order.canonical(laws[-1]) in order_laws(order)
    assert law_of(order.statement("(= (max (max 'a 'a) 'b) (max 'a (max 'a 'b)))")) is None


def test_a_pinned_equation_takes_the_place_of_its_mirror_image(theory_from):
    ring = theory_from(RING)
    sides = "(* (neg 'a) 'b)", "(* 'a (neg 'b))"
    one, other = (ring.canonical("(= {} {})".format(*each)) for each in (sides, sides[::-1]))
    library = Library(ring, [], LibrarySettings(), Tuning())
    assert offered_after(library, ring, one) == {one}
    library.update(1, [Proof(other, [], [], 1, [])], pinned={other})
    assert [lemma.statement for lemma in library.offered()] == [other]


def test_vacuous_statements(theory_from):
    ring = theory_from(RING)
    is_vacuous = Vacuity(ring, Tuning())
    assert is_vacuous(ring.statement("[(= (+ 'a i) 'a) -> (= (* 'a 'b) 'b)]"))
    assert not is_vacuous(ring.statement("[(= (+ 'a 'b) o) -> (= (neg 'a) 'b)]"))


def test_people_are_shown_the_used_and_the_general_first(theory_from):
    ring = theory_from(RING)
    texts = ["(= (* 'a o) o)", "(= (neg (neg 'a)) 'a)", "(= (* o (* o (* o 'a))) o)", "(= o o)"]
    ranked = [*map(ring.canonical, texts)]
    lemmas = [Lemma(name, ranked[place], [], [], 1, 0) for name, place in (("x", 1), ("y", 0))]
    assert [text for text, _ in best_first(ring, lemmas, ranked[::-1], {"y": 3})] == ranked
