/* Lattices as algebras, with the order that meets define. No default was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
L : type.
join : [L -> L -> L].
meet : [L -> L -> L].
le : [L -> L -> prop].

join_comm : (= (join 'x 'y) (join 'y 'x)).
meet_comm : (= (meet 'x 'y) (meet 'y 'x)).
join_assoc : (= (join (join 'x 'y) 'z) (join 'x (join 'y 'z))).
meet_assoc : (= (meet (meet 'x 'y) 'z) (meet 'x (meet 'y 'z))).
join_absorb : (= (join 'x (meet 'x 'y)) 'x).
meet_absorb : (= (meet 'x (join 'x 'y)) 'x).
le_intro : [(= (meet 'x 'y) 'x) -> (le 'x 'y)].
le_elim : [(le 'x 'y) -> (= (meet 'x 'y) 'x)].
