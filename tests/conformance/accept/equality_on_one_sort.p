/* Equality may be declared on one sort, and brings the same rules there. */
num : type.
bag : type.
= : [num -> num -> prop].
zero : num.
next : [num -> num].
one : num = (next zero).
empty : bag.
size : [bag -> num].
even : [num -> prop].
reflexive : [[num -> num -> prop] -> prop].

size_empty : (= (size empty) zero).
next_injective : [(= (next 'a) (next 'b)) -> (= 'a 'b)].
reflexive_intro : [('r : [num -> num -> prop]) -> [('a : num) -> ('r 'a 'a)] -> (reflexive 'r)].

theorem same : [('a : num) -> (= 'a 'a)] {
    intro a : num.
    show (= a a) by eq_refl.
}

theorem unfolds : (= one (next zero)) {
    show (= one (next zero)) by eval.
}

theorem carried : [(even zero) -> (even (size empty))] {
    intro h : (even zero).
    show (= zero (size empty)) by eq_symm.
    show (even (size empty)) by rewrite.
}

theorem in_the_goal : (= (next (size empty)) one) {
    suffices (= (next zero) one) by size_empty.
}

theorem as_a_relation : (reflexive =) {
    apply reflexive_intro.
}

theorem implicitly : [(= (next 'a) (next 'b)) -> (= 'b 'a)] {
    intro a : num.
    intro b : num.
    intro h : (= (next a) (next b)).
    show (= a b) by next_injective.
    show (= b a) by eq_symm.
}
