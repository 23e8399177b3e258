; Reversing a list with an accumulator, in linear time, is the same as reversing it by appending.
(declare-datatype Items (par (a) ((nil) (cons (head a) (tail (Items a))))))
(define-fun-rec append (par (a) (((xs (Items a)) (ys (Items a))) (Items a)))
  (match xs ((nil ys) ((cons x rest) (cons x (append rest ys))))))
(define-fun-rec slow (par (a) (((xs (Items a))) (Items a)))
  (match xs ((nil xs) ((cons x rest) (append (slow rest) (cons x (_ nil a)))))))
(define-fun-rec fast (par (a) (((xs (Items a)) (done (Items a))) (Items a)))
  (match xs ((nil done) ((cons x rest) (fast rest (cons x done))))))
(prove (par (a) (forall ((xs (Items a))) (= (fast xs (_ nil a)) (slow xs)))))
