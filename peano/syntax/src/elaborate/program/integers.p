/* The integers: a discretely ordered commutative ring, with induction and Euclidean division. */
int : type.
0 : int.
1 : int.
+ : [int -> int -> int].
* : [int -> int -> int].
neg : [int -> int].
bit0 : [int -> int].
bit1 : [int -> int].
<= : [int -> int -> bool].
div : [int -> int -> int].
mod : [int -> int -> int].

int_add_zero : (= (+ 'a 0) 'a).
int_add_comm : (= (+ 'a 'b) (+ 'b 'a)).
int_add_assoc : (= (+ (+ 'a 'b) 'c) (+ 'a (+ 'b 'c))).
int_add_neg : (= (+ 'a (neg 'a)) 0).
int_mul_one : (= (* 'a 1) 'a).
int_mul_comm : (= (* 'a 'b) (* 'b 'a)).
int_mul_assoc : (= (* (* 'a 'b) 'c) (* 'a (* 'b 'c))).
int_mul_add : (= (* 'a (+ 'b 'c)) (+ (* 'a 'b) (* 'a 'c))).
int_bit0 : (= (bit0 'a) (+ 'a 'a)).
int_bit1 : (= (bit1 'a) (+ (+ 'a 'a) 1)).

int_le_refl : (= (<= 'a 'a) true).
int_le_trans : [(= (<= 'a 'b) true) -> (= (<= 'b 'c) true) -> (= (<= 'a 'c) true)].
int_le_antisymm : [(= (<= 'a 'b) true) -> (= (<= 'b 'a) true) -> (= 'a 'b)].
int_le_add : (= (<= (+ 'a 'c) (+ 'b 'c)) (<= 'a 'b)).
int_le_mul : [(= (<= 0 'a) true) -> (= (<= 0 'b) true) -> (= (<= 0 (* 'a 'b)) true)].
int_le_discrete : [(= (<= 'a 'b) false) -> (= (<= (+ 'b 1) 'a) true)].
int_one_positive : (= (<= 1 0) false).
int_zero_le_one : (= (<= 0 1) true).

int_div_mod : [(= (<= 1 'b) true) -> (= (+ (* 'b (div 'a 'b)) (mod 'a 'b)) 'a)].
int_mod_low : [(= (<= 1 'b) true) -> (= (<= 0 (mod 'a 'b)) true)].
int_mod_high : [(= (<= 1 'b) true) -> (= (<= 'b (mod 'a 'b)) false)].
int_div_neg : [(= (<= 1 'b) true) -> (= (div 'a (neg 'b)) (neg (div 'a 'b)))].
int_mod_neg : [(= (<= 1 'b) true) -> (= (mod 'a (neg 'b)) (mod 'a 'b))].

int_induction : [('p : [int -> prop])
  -> [('a : int) -> (= (<= 'a 0) true) -> ('p 'a)]
  -> [('a : int) -> (= (<= 'a 0) false) -> ('p (+ 'a (neg 1))) -> ('p 'a)]
  -> [('a : int) -> ('p 'a)]].

/* The rest is proved. First what the later proofs need. */
theorem int_add_swap : (= (+ 'a (+ 'b 'c)) (+ 'b (+ 'a 'c))) {
  intro a : int. intro b : int. intro c : int.
  suffices (= (+ (+ a b) c) (+ b (+ a c))) by int_add_assoc.
  suffices (= (+ (+ b a) c) (+ b (+ a c))) by int_add_comm.
  simplify by int_add_assoc.
}
theorem int_zero_add : (= (+ 0 'a) 'a) {
  intro a : int. suffices (= (+ a 0) a) by int_add_comm. simplify by int_add_zero.
}
theorem int_add_cancel : (= (+ 'a (+ (neg 'a) 'b)) 'b) {
  intro a : int. intro b : int.
  suffices (= (+ (+ a (neg a)) b) b) by int_add_assoc.
  simplify by int_add_neg, int_zero_add.
}
theorem int_add_solve : [('a : int) -> ('b : int) -> ('c : int) -> (= (+ 'a 'b) 'c) -> (= 'b (+ (neg 'a) 'c))] {
  intro a : int. intro b : int. intro c : int. intro _ : (= (+ a b) c).
  simplify to (= b (+ (neg a) (+ a b))).
  suffices (= b (+ a (+ (neg a) b))) by int_add_swap.
  simplify by int_add_cancel.
}
theorem int_add_mul : (= (* (+ 'a 'b) 'c) (+ (* 'a 'c) (* 'b 'c))) {
  intro a : int. intro b : int. intro c : int.
  suffices (= (* c (+ a b)) (+ (* a c) (* b c))) by int_mul_comm.
  simplify by int_mul_add, int_mul_comm.
}
theorem int_mul_zero : (= (* 'a 0) 0) {
  intro a : int.
  have (= (+ (* a 1) (* a 0)) (* a 1)) {
    suffices (= (* a (+ 1 0)) (* a 1)) by int_mul_add. simplify by int_add_zero.
  }
  suffices (= (+ (neg (* a 1)) (* a 1)) 0) by int_add_solve.
  simplify by int_add_neg, int_add_comm.
}
theorem int_neg_as_product : (= (neg 'a) (* 'a (neg 1))) {
  intro a : int.
  have (= (+ (* a 1) (* a (neg 1))) 0) {
    suffices (= (* a (+ 1 (neg 1))) 0) by int_mul_add. simplify by int_add_neg, int_mul_zero.
  }
  suffices (= (neg a) (+ (neg (* a 1)) 0)) by int_add_solve.
  simplify by int_add_zero, int_mul_one.
}

/* How the simplifier proves an identity: it computes both sides in Horner form, x * p + q, with
   numerals in two's complement, which end in 0 or (neg 1). Each premise is a smaller computation. */
theorem int_one_as_bits : (= 1 (bit1 0)) { simplify by int_bit1, int_zero_add. }
theorem int_as_horner : [('x : int) -> (= 'x (+ (* 'x (bit1 0)) 0))] {
  simplify by int_bit1, int_zero_add, int_add_zero, int_mul_one.
}
theorem int_bit0_zero : (= (bit0 0) 0) { simplify by int_bit0, int_add_zero. }
theorem int_bit1_ones : (= (bit1 (neg 1)) (neg 1)) {
  suffices (= (+ (+ (neg 1) (neg 1)) 1) (neg 1)) by int_bit1.
  suffices (= (+ 1 (+ (neg 1) (neg 1))) (neg 1)) by int_add_comm.
  simplify by int_add_cancel.
}
theorem int_horner_zero : (= (+ (* 'x 0) 'q) 'q) { simplify by int_mul_zero, int_zero_add. }
theorem int_add_horners : [(= (+ 'p 'r) 't) -> (= (+ 'q 's) 'u)
  -> (= (+ (+ (* 'x 'p) 'q) (+ (* 'x 'r) 's)) (+ (* 'x 't) 'u))] {
  simplify by int_mul_add, int_add_assoc, int_add_swap.
}
theorem int_add_horner : [(= (+ 'q 'r) 's) -> (= (+ (+ (* 'x 'p) 'q) 'r) (+ (* 'x 'p) 's))] {
  simplify by int_add_assoc.
}
theorem int_add_bit0_bit0 : [(= (+ 'a 'b) 'c) -> (= (+ (bit0 'a) (bit0 'b)) (bit0 'c))] {
  simplify by int_bit0, int_add_assoc, int_add_swap.
}
theorem int_add_bit1_bit0 : [(= (+ 'a 'b) 'c) -> (= (+ (bit1 'a) (bit0 'b)) (bit1 'c))] {
  simplify by int_bit0, int_bit1, int_add_assoc, int_add_swap, int_add_comm.
}
theorem int_add_bit1_bit1 : [(= (+ 'a 'b) 'c) -> (= (+ 'c (bit1 0)) 'd) -> (= (+ (bit1 'a) (bit1 'b)) (bit0 'd))] {
  simplify by int_bit0, int_bit1, int_zero_add, int_add_assoc, int_add_swap.
}
theorem int_add_bit0_ones : [(= (+ 'a (neg 1)) 'b) -> (= (+ (bit0 'a) (neg 1)) (bit1 'b))] {
  simplify by int_bit0, int_bit1, int_add_cancel, int_add_assoc, int_add_swap, int_add_comm.
}
theorem int_add_bit1_ones : (= (+ (bit1 'a) (neg 1)) (bit0 'a)) {
  simplify by int_bit0, int_bit1, int_add_assoc, int_add_neg, int_add_zero.
}
theorem int_add_ones_ones : (= (+ (neg 1) (neg 1)) (bit0 (neg 1))) { simplify by int_bit0. }
theorem int_mul_horner : [(= (* 'p 'r) 's) -> (= (* 'q 'r) 't) -> (= (+ (+ (* 'x 's) 0) 't) 'u)
  -> (= (* (+ (* 'x 'p) 'q) 'r) 'u)] {
  simplify by int_add_mul, int_mul_assoc, int_add_zero.
}
theorem int_mul_bit0 : [(= (* 'a 'b) 'c) -> (= (* (bit0 'a) 'b) (bit0 'c))] { simplify by int_bit0, int_add_mul. }
theorem int_mul_bit1 : [(= (* 'a 'b) 'c) -> (= (+ (bit0 'c) 'b) 'd) -> (= (* (bit1 'a) 'b) 'd)] {
  simplify by int_bit0, int_bit1, int_add_mul, int_mul_one, int_mul_comm.
}
theorem int_mul_ones_ones : (= (* (neg 1) (neg 1)) (bit1 0)) {
  suffices (= (neg (neg 1)) (bit1 0)) by int_neg_as_product.
  suffices (= (+ 1 (+ (neg 1) (neg (neg 1)))) (bit1 0)) by int_add_cancel.
  simplify by int_add_neg, int_bit1, int_add_zero, int_zero_add.
}

/* How it moves terms across a relation, and adds up bounds until they are absurd. */
theorem int_eq_move : [(= 'a 'b) -> (= 'c (+ (+ 'a (neg 'b)) 'd)) -> (= 'c 'd)] {
  simplify by int_add_neg, int_zero_add.
}
theorem int_le_gap : (= (<= 'a 'b) (<= 0 (+ 'b (neg 'a)))) {
  intro a : int. intro b : int.
  suffices (= (<= (+ a (neg a)) (+ b (neg a))) (<= 0 (+ b (neg a)))) by int_le_add.
  simplify by int_add_neg.
}
theorem int_le_move : [(= (+ 'b (neg 'a)) (+ 'd (neg 'c))) -> (= (<= 'a 'b) (<= 'c 'd))] {
  intro b : int. intro a : int. intro d : int. intro c : int.
  intro _ : (= (+ b (neg a)) (+ d (neg c))).
  suffices (= (<= 0 (+ b (neg a))) (<= c d)) by int_le_gap.
  suffices (= (<= 0 (+ b (neg a))) (<= 0 (+ d (neg c)))) by int_le_gap.
  simplify.
}
theorem int_le_sum : [('a : int) -> ('b : int) -> (= (<= 0 'a) true) -> (= (<= 0 'b) true) -> (= (<= 0 (+ 'a 'b)) true)] {
  intro a : int. intro b : int. intro _ : (= (<= 0 a) true). intro _ : (= (<= 0 b) true).
  have (= (<= b (+ a b)) true) {
    suffices (= (<= (+ 0 b) (+ a b)) true) by int_zero_add. simplify by int_le_add.
  }
  show (= (<= 0 (+ a b)) true) by int_le_trans.
}
theorem int_minus_one_negative : (= (<= 0 (neg 1)) false) {
  suffices (= (<= (+ 0 1) (+ (neg 1) 1)) false) by int_le_add.
  simplify by int_zero_add, int_add_neg, int_add_comm, int_one_positive.
}
