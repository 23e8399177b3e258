/* The natural numbers, with subtraction that stops at zero. */
import "std/bool.p".

data nat { z. s nat. }

function + : [nat -> nat -> nat] {
  (+ z 'n) = 'n.
  (+ (s 'm) 'n) = (s (+ 'm 'n)).
}
function * : [nat -> nat -> nat] {
  (* z 'n) = z.
  (* (s 'm) 'n) = (+ 'n (* 'm 'n)).
}
function - : [nat -> nat -> nat] {
  (- 'm z) = 'm.
  (- z (s 'n)) = z.
  (- (s 'm) (s 'n)) = (- 'm 'n).
}
function <= : [nat -> nat -> bool] {
  (<= z 'n) = true.
  (<= (s 'm) z) = false.
  (<= (s 'm) (s 'n)) = (<= 'm 'n).
}
