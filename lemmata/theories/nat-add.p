/* Natural numbers: addition by recursion on the right, and induction. */
= : [('t : type) -> 't -> 't -> prop].
nat : type.
z : nat.
s : [nat -> nat].
+ : [nat -> nat -> nat].

+_z : [('a : nat) -> (= (+ 'a z) 'a)].
+_s : [('a : nat) -> ('b : nat) -> (= (+ 'a (s 'b)) (s (+ 'a 'b)))].
nat_ind : [('p : [nat -> prop]) -> ('p z) -> [('n : nat) -> ('p 'n) -> ('p (s 'n))] -> [('n : nat) -> ('p 'n)]].

#forward +_z ((+ 'a z) : nat).
#forward +_s ((+ 'a (s 'b)) : nat).
#backward nat_ind.
