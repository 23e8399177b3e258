//! What the big steps know of the integers, as a person meets it. The kernel checks each proof.

use peano_syntax::{Document, Target, export_program};

const PROGRAM: &str = "
    data bool { false. true. }
    integers.
    let 2 : int = (bit0 1). let 3 : int = (bit1 1).
    data list { nil. cons int list. }
    function same : [int -> int -> bool] { (same 'x 'y) = true iff (= 'x 'y). }
    function app : [list -> list -> list] {
      (app nil 'ys) = 'ys. (app (cons 'x 'xs) 'ys) = (cons 'x (app 'xs 'ys)).
    }
    function len : [list -> int] { (len nil) = 0. (len (cons 'x 'xs)) = (+ 1 (len 'xs)). }
    function total : [list -> int] { (total nil) = 0. (total (cons 'x 'xs)) = (+ 'x (total 'xs)). }
    function onto : [list -> int -> int] {
      (onto nil 'a) = 'a. (onto (cons 'x 'xs) 'a) = (onto 'xs (+ 'a 'x)).
    }
    function bump : [list -> list] { (bump nil) = nil. (bump (cons 'x 'xs)) = (cons (+ 'x 1) (bump 'xs)). }
    function max : [int -> int -> int] {
      (max 'a 'b) = 'b if (<= 'a 'b) = true. (max 'a 'b) = 'a if (<= 'a 'b) = false.
    }
    assumed function down : [int -> list] {
      (down 'n) = nil if (<= 'n 0) = true.
      (down 'n) = (cons 'n (down (+ 'n (neg 1)))) if (<= 'n 0) = false.
    }";

fn faults(program: &str, theorems: &str) -> Vec<String> {
    let document = Document::from_text("test.p", &format!("{program}\n{theorems}"));
    let refused = document.verdicts.into_iter().filter_map(|verdict| verdict.error);
    document.errors.into_iter().chain(refused).map(|error| error.to_string()).collect()
}

fn holds(theorems: &str) {
    assert_eq!(faults(PROGRAM, theorems), [""; 0]);
}

fn leaves(statement: &str, goal: &str) {
    let faults = faults(PROGRAM, &format!("theorem t : {statement} {{ simplify. }}"));
    assert!(
        faults.len() == 1 && faults[0].contains(&format!("`{goal}` is still open")),
        "{faults:?}"
    );
}

#[test]
fn numerals_compute_and_clash() {
    holds(
        "theorem value : (= (+ (* 3 (neg 3)) 2) (neg (bit1 3))) { simplify. }
         theorem down_ : (= (div (neg 3) 2) (neg 2)) { simplify. }
         theorem rest : (= (mod (neg 3) (neg 2)) 1) { simplify. }
         theorem unfolds : (= (total (down 3)) (bit0 3)) { simplify. }
         theorem apart : [(= 2 3) -> ('P : prop) -> 'P] { simplify. }
         function equal : [list -> list -> bool] { (equal 'x 'y) = true iff (= 'x 'y). }
         theorem deep : (= (equal (cons 1 'xs) (cons 2 'ys)) false) { simplify. }",
    );
    leaves("(= (div 1 0) 0)", "(= (div 1 0) 0)");
    leaves("(= 2 3)", "(= false true)");
}

#[test]
fn polynomials_have_one_form_and_relations_cancel() {
    holds(
        "theorem order : (= (down (+ 1 (+ 'a 'b))) (down (+ 'b (+ 1 'a)))) { simplify. }
         theorem squares : (= (* (+ 'a 'b) (+ 'a (neg 'b))) (+ (* 'a 'a) (neg (* 'b 'b)))) { simplify. }
         theorem scaled : (= (<= (* 2 'a) (+ (* 2 'b) 1)) (<= 'a 'b)) { simplify. }
         theorem tested : (= (same (+ 'a 1) (+ 1 'b)) (same 'b 'a)) { simplify. }
         theorem parity : (= (mod (+ (* 2 'a) (+ 'b 3)) 2) (mod (+ 'b 1) 2)) { simplify. }",
    );
    leaves(
        "(= (+ (len 'xs) (+ 'a 2)) (+ 1 (+ 'a (total 'xs))))",
        "[('a : list) -> (= (+ 1 (len 'a)) (total 'a))]",
    );
}

#[test]
fn bounds_decide_guards_give_equations_and_meet_disequalities() {
    holds(
        "theorem chain : [(= (<= 'a 'b) true) -> (= (<= 'c 'b) false) -> (= (max 'c 'a) 'c)] { simplify. }
         theorem cycle : [(= (<= 'a 'b) true) -> (= (<= 'b 'c) true) -> (= (<= 'c 'a) true)
           -> (= (down 'a) (down 'c))] { simplify. }
         theorem between : [(= (<= 'a 'b) false) -> (= (<= (+ 'b 1) 'a) false) -> (= nil (down 'a))] { simplify. }
         theorem odd : [(= (* 2 'a) (+ 1 (* 2 'b))) -> (= true false)] { simplify. }
         theorem sharp : [(= (<= 0 'a) true) -> (= (same 'a 1) false) -> (= (same 0 'a) false)
           -> (= (<= 2 'a) true)] { simplify. }
         theorem differ : [(= (<= 'a 'b) false) -> (= (same 'a 'b) false)] { simplify. }
         theorem half : [(= (<= 2 'n) true) -> (= (<= 'n (div 'n 2)) false)] { simplify. }
         theorem small : [(= (<= 'b 0) false) -> (= (<= (mod 'a 'b) 'b) true)] { simplify. }",
    );
    leaves(
        "[(= (<= 'a 'b) true) -> (= (<= 'b 'a) false)]",
        "[('a : int) -> ('b : int) -> (= (<= 'a 'b) true) -> (= (<= 'b 'a) false)]",
    );
}

#[test]
fn a_disequality_needs_no_test() {
    let program = "data bool { false. true. } integers.";
    let theorem = "theorem t : [('a : int) -> [(= 'a 0) -> (= true false)] -> (= (<= 0 'a) true)
        -> (= (<= 1 'a) true)] { simplify. }";
    assert_eq!(faults(program, theorem), [""; 0]);
}

#[test]
fn induction_hypotheses_rewrite() {
    holds(
        "theorem len_app : (= (+ (len 'ys) (len 'xs)) (len (app 'xs 'ys))) { induct on 'xs. }
         theorem carried : (= (+ (onto 'xs 'a) (neg 'a)) (total 'xs)) { induct on 'xs. }
         theorem bumped : (= (+ (total 'xs) (len 'xs)) (total (bump 'xs))) { induct on 'xs. }
         theorem gauss : [(= (<= 0 'n) true) -> (= (* 2 (total (down 'n))) (* 'n (+ 'n 1)))] {
           induct on 'n by int_induction.
         }",
    );
}

#[test]
fn lemmas_and_hypotheses_are_instantiated_at_the_atoms_at_hand() {
    holds(
        "theorem natural : (= (<= 0 (len 'xs)) true) { induct on 'xs. }
         theorem longer : (= (same (len (cons 'x 'xs)) 0) false) { simplify by natural. }
         theorem grows : (= (<= (len 'ys) (len (app 'xs 'ys))) true) { induct on 'xs. }
         theorem twice : [(= (<= (len (app 'xs (app 'ys 'zs))) 'n) true) -> (= (<= (len 'zs) 'n) true)] {
           simplify by grows.
         }
         theorem own : [('f : [int -> int]) -> [('a : int) -> (= (<= 0 'a) true) -> (= (<= ('f 'a) 'a) false)]
           -> (= (<= 3 ('f ('f 1))) true)] { simplify. }",
    );
    leaves("(= (<= (neg 1) (len 'xs)) true)", "[('a : list) -> (= (<= (neg 1) (len 'a)) true)]");
}

#[test]
fn a_rule_matches_a_sum_however_it_is_written() {
    holds(
        "f : [int -> list]. g : [list -> int -> list].
         step : (= (f (+ 'n 1)) (cons 'n (f 'n))).
         skip : (= (g 'xs (+ (len 'xs) 'n)) (f 'n)).
         theorem stops : (= (f (+ 2 'a)) (cons (+ 'a 1) (cons 'a (f 'a)))) { simplify by step. }
         theorem inside : (= (g 'xs (+ 'a (+ (len 'xs) 'b))) (f (+ 'b 'a))) { simplify by skip. }
         theorem nothing_left : (= (g 'xs (len 'xs)) (f 0)) { simplify by skip. }
         even : (= (f (* 2 'n)) (cons 0 (f 'n))).
         theorem halves : (= (f (+ 'a 'a)) (cons 0 (f 'a))) { simplify by even. }
         theorem zero : (= (len (f 0)) (+ 0 (len (f 0)))) { simplify by even. }",
    );
}

#[test]
fn laws_of_rings_among_the_lemmas_do_not_undo_the_normal_form() {
    holds(
        "theorem t : (= (+ (len 'xs) (+ 'a 1)) (+ 'a (len (cons 'a 'xs)))) {
           simplify by int_add_comm, int_add_assoc, int_bit0, int_le_add.
         }",
    );
}

#[test]
fn numerals_past_the_limit_are_left_alone() {
    let power = |bits: usize| format!("{}1{}", "(bit0 ".repeat(bits), ")".repeat(bits));
    let theorem = |bits| format!("theorem t : (= (<= {} 0) false) {{ simplify. }}", power(bits));
    holds(&theorem(119));
    assert!(faults(PROGRAM, &theorem(120))[0].contains("is still open"));
}

#[test]
fn an_export_has_only_the_theorems_of_the_integers_that_it_uses() {
    let text = format!("{PROGRAM} theorem t : (= (+ 1 0) 1) {{ simplify. }}");
    let theory = Document::from_text("test.p", &text).into_theory().unwrap();
    let file = export_program(theory, Target::Lean);
    assert!(file.contains("theorem int_one_as_bits") && file.contains("theorem int_zero_add"));
    assert!(!file.contains("int_mul_horner"));
}

#[test]
fn the_example_of_the_manual_holds() {
    let example = include_str!("../../../docs/integers.md").split("```").nth(1).unwrap();
    assert_eq!(faults(example, ""), [""; 0]);
}
