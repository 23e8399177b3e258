/* A compiler from sums to a stack machine, and that the code it makes computes the sum. */
data nat { zero. next nat. }
data sum { number nat. plus sum sum. }
data code { stop. push nat code. add code. }
data stack { empty. top nat stack. }

function + : [nat -> nat -> nat] { (+ zero 'b) = 'b. (+ (next 'a) 'b) = (next (+ 'a 'b)). }
function value : [sum -> nat] {
    (value (number 'n)) = 'n.
    (value (plus 'a 'b)) = (+ (value 'a) (value 'b)).
}
function compile : [sum -> code -> code] {
    (compile (number 'n) 'rest) = (push 'n 'rest).
    (compile (plus 'a 'b) 'rest) = (compile 'a (compile 'b (add 'rest))).
}
function run : [code -> stack -> stack] {
    (run stop 's) = 's.
    (run (push 'n 'rest) 's) = (run 'rest (top 'n 's)).
    (run (add 'rest) (top 'a (top 'b 's))) = (run 'rest (top (+ 'a 'b) 's)).
}

theorem correct : (= (run (compile 'e stop) empty) (top (value 'e) empty)) { }
