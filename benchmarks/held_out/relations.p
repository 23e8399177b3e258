/* Binary relations on a set, each operation given by the pairs that it holds of. No default was
   tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
X : type.
Rel : type.
holds : [Rel -> X -> X -> prop].
within : [Rel -> Rel -> prop].
id : Rel.
conv : [Rel -> Rel].
comp : [Rel -> Rel -> Rel].
union : [Rel -> Rel -> Rel].
inter : [Rel -> Rel -> Rel].

within_intro : [[('x : X) -> ('y : X) -> (holds 'r 'x 'y) -> (holds 's 'x 'y)] -> (within 'r 's)].
within_elim : [(within 'r 's) -> (holds 'r 'x 'y) -> (holds 's 'x 'y)].
ext : [(within 'r 's) -> (within 's 'r) -> (= 'r 's)].
id_intro : (holds id 'x 'x).
id_elim : [(holds id 'x 'y) -> (= 'x 'y)].
conv_intro : [(holds 'r 'y 'x) -> (holds (conv 'r) 'x 'y)].
conv_elim : [(holds (conv 'r) 'x 'y) -> (holds 'r 'y 'x)].
comp_intro : [(holds 'r 'x 'y) -> (holds 's 'y 'z) -> (holds (comp 'r 's) 'x 'z)].
comp_elim : [('P : prop) -> (holds (comp 'r 's) 'x 'z)
    -> [('y : X) -> (holds 'r 'x 'y) -> (holds 's 'y 'z) -> 'P] -> 'P].
union_left : [(holds 'r 'x 'y) -> (holds (union 'r 's) 'x 'y)].
union_right : [(holds 's 'x 'y) -> (holds (union 'r 's) 'x 'y)].
union_elim : [('P : prop) -> (holds (union 'r 's) 'x 'y)
    -> [(holds 'r 'x 'y) -> 'P] -> [(holds 's 'x 'y) -> 'P] -> 'P].
inter_intro : [(holds 'r 'x 'y) -> (holds 's 'x 'y) -> (holds (inter 'r 's) 'x 'y)].
inter_left : [(holds (inter 'r 's) 'x 'y) -> (holds 'r 'x 'y)].
inter_right : [(holds (inter 'r 's) 'x 'y) -> (holds 's 'x 'y)].
