/* Commutative semirings with a partial order that sums respect, as do products with what is not
   negative. No default was tuned on this theory. */
= : [('t : type) -> 't -> 't -> prop].
S : type.
0 : S.
1 : S.
+ : [S -> S -> S].
* : [S -> S -> S].
<= : [S -> S -> prop].

add_assoc : (= (+ (+ 'x 'y) 'z) (+ 'x (+ 'y 'z))).
add_comm : (= (+ 'x 'y) (+ 'y 'x)).
zero_add : (= (+ 0 'x) 'x).
mul_assoc : (= (* (* 'x 'y) 'z) (* 'x (* 'y 'z))).
mul_comm : (= (* 'x 'y) (* 'y 'x)).
one_mul : (= (* 1 'x) 'x).
zero_mul : (= (* 0 'x) 0).
mul_add : (= (* 'x (+ 'y 'z)) (+ (* 'x 'y) (* 'x 'z))).
le_refl : (<= 'x 'x).
le_trans : [(<= 'x 'y) -> (<= 'y 'z) -> (<= 'x 'z)].
le_antisymm : [(<= 'x 'y) -> (<= 'y 'x) -> (= 'x 'y)].
add_le : [(<= 'x 'y) -> (<= (+ 'z 'x) (+ 'z 'y))].
mul_le : [(<= 0 'z) -> (<= 'x 'y) -> (<= (* 'z 'x) (* 'z 'y))].
zero_le_one : (<= 0 1).
