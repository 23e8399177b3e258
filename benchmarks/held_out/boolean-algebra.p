/* Boolean algebras: two commutative, associative operations that distribute over each other,
   with identities and complements. No default was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
B : type.
bot : B.
top : B.
join : [B -> B -> B].
meet : [B -> B -> B].
neg : [B -> B].

join_comm : (= (join 'x 'y) (join 'y 'x)).
meet_comm : (= (meet 'x 'y) (meet 'y 'x)).
join_assoc : (= (join (join 'x 'y) 'w) (join 'x (join 'y 'w))).
meet_assoc : (= (meet (meet 'x 'y) 'w) (meet 'x (meet 'y 'w))).
meet_join : (= (meet 'x (join 'y 'w)) (join (meet 'x 'y) (meet 'x 'w))).
join_meet : (= (join 'x (meet 'y 'w)) (meet (join 'x 'y) (join 'x 'w))).
join_bot : (= (join 'x bot) 'x).
meet_top : (= (meet 'x top) 'x).
join_neg : (= (join 'x (neg 'x)) top).
meet_neg : (= (meet 'x (neg 'x)) bot).
