/* Kleene algebras, the laws of regular expressions. Nothing was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
K : type.
none : K.
skip : K.
alt : [K -> K -> K].
seq : [K -> K -> K].
star : [K -> K].
le : [K -> K -> prop].

alt_assoc : (= (alt (alt 'x 'y) 'z) (alt 'x (alt 'y 'z))).
alt_comm : (= (alt 'x 'y) (alt 'y 'x)).
alt_idem : (= (alt 'x 'x) 'x).
alt_none : (= (alt 'x none) 'x).
seq_assoc : (= (seq (seq 'x 'y) 'z) (seq 'x (seq 'y 'z))).
skip_seq : (= (seq skip 'x) 'x).
seq_skip : (= (seq 'x skip) 'x).
none_seq : (= (seq none 'x) none).
seq_none : (= (seq 'x none) none).
seq_alt : (= (seq 'x (alt 'y 'z)) (alt (seq 'x 'y) (seq 'x 'z))).
alt_seq : (= (seq (alt 'x 'y) 'z) (alt (seq 'x 'z) (seq 'y 'z))).
le_intro : [(= (alt 'x 'y) 'y) -> (le 'x 'y)].
le_elim : [(le 'x 'y) -> (= (alt 'x 'y) 'y)].
unfold_left : (= (alt skip (seq 'x (star 'x))) (star 'x)).
unfold_right : (= (alt skip (seq (star 'x) 'x)) (star 'x)).
induct_left : [(le (seq 'x 'y) 'y) -> (le (seq (star 'x) 'y) 'y)].
induct_right : [(le (seq 'y 'x) 'y) -> (le (seq 'y (star 'x)) 'y)].
