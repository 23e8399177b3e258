/* The arrows of a category with products, all on one object. Nothing was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
Arrow : type.
id : Arrow.
first : Arrow.
second : Arrow.
after : [Arrow -> Arrow -> Arrow].
pair : [Arrow -> Arrow -> Arrow].
times : [Arrow -> Arrow -> Arrow].
swap : Arrow.
copy : Arrow.
rotate : Arrow.

after_assoc : (= (after (after 'f 'g) 'h) (after 'f (after 'g 'h))).
id_after : (= (after id 'f) 'f).
after_id : (= (after 'f id) 'f).
first_pair : (= (after first (pair 'f 'g)) 'f).
second_pair : (= (after second (pair 'f 'g)) 'g).
pair_unique : (= (pair (after first 'f) (after second 'f)) 'f).
pair_after : (= (after (pair 'f 'g) 'h) (pair (after 'f 'h) (after 'g 'h))).
times_def : (= (times 'f 'g) (pair (after 'f first) (after 'g second))).
swap_def : (= swap (pair second first)).
copy_def : (= copy (pair id id)).
rotate_def : (= rotate (pair (after first first) (pair (after second first) second))).
