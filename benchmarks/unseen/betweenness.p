/* Tarski's axioms of congruence and betweenness, without dimension, parallels or
   continuity. Nothing was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
Point : type.
cong : [Point -> Point -> Point -> Point -> prop].
between : [Point -> Point -> Point -> prop].
extend : [Point -> Point -> Point -> Point -> Point].

cong_swap : (cong 'x 'y 'y 'x).
cong_euclid : [(cong 'x 'y 'z 'w) -> (cong 'x 'y 'u 'v) -> (cong 'z 'w 'u 'v)].
cong_identity : [(cong 'x 'y 'z 'z) -> (= 'x 'y)].
extend_between : (between 'x 'y (extend 'x 'y 'u 'v)).
extend_cong : (cong 'y (extend 'x 'y 'u 'v) 'u 'v).
between_identity : [(between 'x 'y 'x) -> (= 'x 'y)].
pasch : [('P : prop) -> (between 'x 'u 'z) -> (between 'y 'v 'z)
    -> [('w : Point) -> (between 'u 'w 'y) -> (between 'v 'w 'x) -> 'P] -> 'P].
