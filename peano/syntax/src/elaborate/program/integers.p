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

int_div_mod : [(= (<= 1 'b) true) -> (= (+ (* 'b (div 'a 'b)) (mod 'a 'b)) 'a)].
int_mod_low : [(= (<= 1 'b) true) -> (= (<= 0 (mod 'a 'b)) true)].
int_mod_high : [(= (<= 1 'b) true) -> (= (<= 'b (mod 'a 'b)) false)].
int_div_neg : [(= (<= 1 'b) true) -> (= (div 'a (neg 'b)) (neg (div 'a 'b)))].
int_mod_neg : [(= (<= 1 'b) true) -> (= (mod 'a (neg 'b)) (mod 'a 'b))].

int_induction : [('p : [int -> prop])
  -> [('a : int) -> (= (<= 'a 0) true) -> ('p 'a)]
  -> [('a : int) -> (= (<= 'a 0) false) -> ('p (+ 'a (neg 1))) -> ('p 'a)]
  -> [('a : int) -> ('p 'a)]].
