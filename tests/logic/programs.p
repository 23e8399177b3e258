/* Every way that the export has to define a datatype or a function. */
item : type. some : item. void : type.
data bool { false. true. }
data unit { tt. }
data nat { Z. S (pred : nat). }
data list { nil. cons (head : nat) (tail : list). }
data pair { both (first : list) (second : list). }
data tree { node item forest. } and forest { none. more tree forest. }
data ordinal { zero. limit [nat -> ordinal]. }
data heap { leaf void. fork heap heap. }
data near { here. } and far { there near. }
data twin { twins (one : pair) (other : [nat -> tree]). }
data pairs { single tree. double (of : twin) pairs. }
data rec { mk prop. below rec nat. }
integers.
weight : [item -> nat].
light : (= (weight some) Z).

function two : nat { two = (S (S Z)). }
function unknown : [nat -> item] { }
function same : [item -> item -> bool] { (same 'x 'y) = true iff (= 'x 'y). }
function never : [[nat -> bool] -> bool] {
  (never 'p) = false iff [('n : nat) -> (= ('p 'n) true)].
}
function le : [nat -> nat -> bool] {
  (le Z 'y) = true. (le (S 'x) Z) = false. (le (S 'x) (S 'y)) = (le 'x 'y).
}
function least : [nat -> nat -> nat] {
  (least Z 'y) = Z. (least 'x Z) = Z. (least (S 'x) (S 'y)) = (S (least 'x 'y)).
}
function fib : [nat -> nat] {
  (fib Z) = Z. (fib (S Z)) = (S Z). (fib (S (S 'n))) = (least (fib (S 'n)) (fib 'n)).
}
function app : [list -> list -> list] {
  (app nil 'ys) = 'ys.
  (app (cons 'x 'xs) 'ys) = (cons 'x (app 'xs 'ys)).
}
function last : [list -> nat] {
  (last (cons 'x nil)) = 'x. (last (cons 'x (cons 'y 'ys))) = (last (cons 'y 'ys)).
}
function filter : [[nat -> bool] -> list -> list] {
  (filter 'p nil) = nil.
  (filter 'p (cons 'x 'xs)) = (cons 'x (filter 'p 'xs)) if ('p 'x) = true.
  (filter 'p (cons 'x 'xs)) = (filter 'p 'xs) if ('p 'x) = false.
}
function above : [nat -> list -> list] { (above 'n 'xs) = (filter (le 'n) 'xs). }
function quicksort : [list -> list] {
  (quicksort nil) = nil.
  (quicksort (cons 'x 'xs)) = (app (quicksort (filter (lambda ('y : nat) (le 'y 'x)) 'xs))
                                   (cons 'x (quicksort (above (S 'x) 'xs)))).
}
function merge : [list -> list -> list] {
  (merge nil 'ys) = 'ys. (merge (cons 'x 'xs) nil) = (cons 'x 'xs).
  (merge (cons 'x 'xs) (cons 'y 'ys)) = (cons 'x (merge 'xs (cons 'y 'ys))) if (le 'x 'y) = true.
  (merge (cons 'x 'xs) (cons 'y 'ys)) = (cons 'y (merge (cons 'x 'xs) 'ys)) if (le 'x 'y) = false.
}
function ackermann : [nat -> nat -> nat] {
  (ackermann Z 'n) = (S 'n). (ackermann (S 'm) Z) = (ackermann 'm (S Z)).
  (ackermann (S 'm) (S 'n)) = (ackermann 'm (ackermann (S 'm) 'n)).
}
function deal : [list -> pair] {
  (deal nil) = (both nil nil).
  (deal (cons 'x 'xs)) = (both (cons 'x 'zs) 'ys) if (deal 'xs) = (both 'ys 'zs).
}
/* It recurses on what a guard found, and on a value that a guard names. */
function skip : [list -> nat] {
  (skip (cons 'x 'xs)) = Z if (above 'x (cons 'x 'xs)) = nil.
  (skip (cons 'x 'xs)) = (skip 'ys) if (above 'x (cons 'x 'xs)) = (cons Z 'ys).
  (skip (cons 'x 'xs)) = (S 'n) if (above 'x (cons 'x 'xs)) = (cons (S 'y) 'ys), (skip 'ys) = 'n.
}
function tidy : [list -> nat] {
  (tidy (cons 'x 'xs)) = Z if (tidy 'xs) = Z, 'xs = nil.
  (tidy (cons 'x 'xs)) = 'n if (tidy 'xs) = (S 'n).
}
function drain : [list -> nat] {
  (drain nil) = Z. (drain (cons Z 'xs)) = (drain 'xs).
  (drain (cons (S 'x) 'xs)) = (S (drain (cons 'x 'xs))).
}
function pick : [list -> list -> list] {
  (pick 'xs 'ys) = (filter (lambda ('z : nat) (le 'z 'y)) 'rest) if (both 'xs 'ys) = (both (cons 'y 'rest) 'any).
  (pick 'xs 'ys) = 'ys if 'xs = nil.
}
function count : [tree -> nat] { (count (node 'x 'ts)) = (S (counts 'ts)). }
and counts : [forest -> nat] {
  (counts none) = Z. (counts (more 't 'ts)) = (least (count 't) (counts 'ts)).
}
function even : [nat -> bool] { (even Z) = true. (even (S 'n)) = (odd 'n). }
and odd : [nat -> bool] { (odd Z) = false. (odd (S 'n)) = (even 'n). }
function ping : [nat -> nat] { (ping 'x) = (pong 'x). }
and pong : [nat -> nat] { (pong (S 'x)) = (ping 'x) if (flat 'x) = true. }
and flat : [nat -> bool] { (flat 'x) = true iff (= 'x Z). }
/* Nothing shows that its result type has a member. */
function leftmost : [heap -> heap -> void] {
  (leftmost (leaf 'x) 'h) = 'x. (leftmost (fork 'l 'r) 'h) = (leftmost 'h 'l).
}
function twice : [nat -> [nat -> nat]] { (twice 'x) = (least 'x). }
function down : [int -> nat] {
  (down 'n) = Z if (<= 'n 0) = true.
  (down 'n) = (S (down (+ 'n (neg 1)))) if (<= 'n 0) = false.
} terminates {
  intro p : [int -> prop].
  intro high : [(a : int) -> (= (<= a 0) false) -> (p (+ a (neg 1))) -> (p a)].
  intro low : [(a : int) -> (= (<= a 0) true) -> (p a)].
  show [(a : int) -> (p a)] by int_induction.
}
assumed function spin : [nat -> nat] { (spin 'x) = (spin (S 'x)). }

theorem app_one : [(x : nat) -> (= (app nil (cons x nil)) (cons x nil))] { intro x : nat. apply app_1. }
theorem given : (= Z (weight some)) { show (= (weight some) Z) by light. show (= Z (weight some)) by eq_symm. }
theorem sorted_nil : (= (quicksort nil) nil) { apply quicksort_1. }
theorem unknown_head : (= (head nil) (head nil)) { }
theorem square : (= (* (+ 'a 1) (+ 'a (neg 1))) (+ (* 'a 'a) (neg 1))) { simplify. }
