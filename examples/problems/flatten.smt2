; Listing the items of a tree's mirror image gives them in reverse.
(declare-sort Item 0)
(declare-datatype Items ((nil) (cons (head Item) (tail Items))))
(declare-datatype Tree ((leaf) (node (left Tree) (item Item) (right Tree))))
(define-fun-rec append ((xs Items) (ys Items)) Items
  (match xs ((nil ys) ((cons x rest) (cons x (append rest ys))))))
(define-fun-rec reverse ((xs Items)) Items
  (match xs ((nil nil) ((cons x rest) (append (reverse rest) (cons x nil))))))
(define-fun-rec mirror ((t Tree)) Tree
  (match t ((leaf leaf) ((node l x r) (node (mirror r) x (mirror l))))))
(define-fun-rec list ((t Tree) (later Items)) Items
  (match t ((leaf later) ((node l x r) (list l (cons x (list r later)))))))
(assert (not (forall ((t Tree)) (= (list (mirror t) nil) (reverse (list t nil))))))
(check-sat)
