; Listing the items of a tree with an accumulator, in linear time, is the same as by appending.
(declare-sort Item 0)
(declare-datatype Items ((nil) (cons (head Item) (tail Items))))
(declare-datatype Tree ((leaf) (node (left Tree) (item Item) (right Tree))))
(define-fun-rec append ((xs Items) (ys Items)) Items
  (match xs ((nil ys) ((cons x rest) (cons x (append rest ys))))))
(define-fun-rec slow ((t Tree)) Items
  (match t ((leaf nil) ((node l x r) (append (slow l) (cons x (slow r)))))))
(define-fun-rec fast ((t Tree) (later Items)) Items
  (match t ((leaf later) ((node l x r) (fast l (cons x (fast r later)))))))
(assert (not (forall ((t Tree)) (= (fast t nil) (slow t)))))
(check-sat)
