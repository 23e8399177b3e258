//! The steps that stand for many, as a person writes them. The kernel checks each proof.

use peano_syntax::Document;

const PROGRAM: &str = "
    item : type. some : item.
    data bool { false. true. }
    data nat { Z. S nat. }
    data list { nil. cons item list. }
    data pair { both nat nat. }
    function plus : [nat -> nat -> nat] { (plus Z 'y) = 'y. (plus (S 'x) 'y) = (S (plus 'x 'y)). }
    function le : [nat -> nat -> bool] {
      (le Z 'y) = true. (le (S 'x) Z) = false. (le (S 'x) (S 'y)) = (le 'x 'y).
    }
    function app : [list -> list -> list] {
      (app nil 'ys) = 'ys. (app (cons 'x 'xs) 'ys) = (cons 'x (app 'xs 'ys)).
    }
    function rev : [list -> list] { (rev nil) = nil. (rev (cons 'x 'xs)) = (app (rev 'xs) (cons 'x nil)). }
    function len : [list -> nat] { (len nil) = Z. (len (cons 'x 'xs)) = (S (len 'xs)). }
    function filter : [[item -> bool] -> list -> list] {
      (filter 'p nil) = nil.
      (filter 'p (cons 'x 'xs)) = (cons 'x (filter 'p 'xs)) if ('p 'x) = true.
      (filter 'p (cons 'x 'xs)) = (filter 'p 'xs) if ('p 'x) = false.
    }
    function same : [nat -> nat -> bool] { (same 'x 'y) = true iff (= 'x 'y). }
    function below : [nat -> nat -> bool] {
      (below 'x 'y) = true iff [('z : nat) -> (= (le 'y 'z) true) -> (= (le 'x 'z) true)].
    }";

fn faults(theorems: &str) -> Vec<String> {
    let document = Document::from_text("test.p", &format!("{PROGRAM}\n{theorems}"));
    assert!(!document.verdicts.is_empty());
    let refused = document.verdicts.into_iter().filter_map(|verdict| verdict.error);
    document.errors.into_iter().chain(refused).map(|error| error.to_string()).collect()
}

fn holds(theorems: &str) {
    assert_eq!(faults(theorems), [""; 0]);
}

fn fails(theorems: &str, cause: &str) {
    let faults = faults(theorems);
    assert!(faults.len() == 1 && faults[0].contains(cause), "{faults:?}");
}

#[test]
fn simplifying_evaluates_substitutes_cancels_and_finds_clashes() {
    holds(
        "theorem sum : (= (plus (S (S Z)) (S Z)) (S (S (S Z)))) { simplify. }
         theorem put : [(= 'x Z) -> (= (plus 'x 'y) 'y)] { simplify. }
         theorem cancel : [(= (both (S 'a) 'b) (both (S 'c) Z)) -> (= (plus 'b 'a) 'c)] { simplify. }
         theorem clash : [(= (both Z (S 'a)) (both 'b Z)) -> ('P : prop) -> 'P] { simplify. }
         theorem fact : [('p : [item -> bool]) -> (= ('p 'x) true) -> (= ('p 'x) false) -> (= Z (S Z))] { simplify. }",
    );
}

#[test]
fn equality_tests_compute() {
    holds(
        "theorem itself : (= (same 'x 'x) true) { simplify. }
         theorem apart : (= (same (S 'x) Z) false) { simplify. }
         theorem field : (= (same (S 'x) (S 'y)) (same 'y 'x)) { simplify. }
         theorem means : [(= (same 'x 'y) true) -> (= (plus 'x Z) (plus 'y Z))] { simplify. }
         theorem denied : [('x : nat) -> [(= 'x 'y) -> (= true false)] -> (= (same (S 'y) (S 'x)) false)] { simplify. }
         theorem shown : [(= (le 'x 'x) true) -> (= (le 'x 'y) false) -> (= (same 'x 'y) false)] { simplify. }
         theorem quantified : (= (below 'x 'x) true) { simplify. }",
    );
}

#[test]
fn induction_is_structural_unless_a_rule_is_named_and_simplifies_its_cases() {
    holds(
        "theorem assoc : (= (app (app 'xs 'ys) 'zs) (app 'xs (app 'ys 'zs))) { induct on 'xs. }
         theorem total : [(= (le 'x 'y) false) -> (= (le 'y 'x) true)] { induct on 'x, 'y by le_induction. }
         theorem late : [('xs : list) -> (= (app 'xs nil) 'xs)] { intro ys : list. induct on ys. }
         theorem rev_app : (= (rev (app 'xs 'ys)) (app (rev 'ys) (rev 'xs))) { induct on 'xs by late, assoc. }",
    );
}

#[test]
fn induction_on_one_of_a_mutual_group_reaches_through_the_other() {
    holds(
        "data tree { node nat forest. } and forest { none. more tree forest. }
         function copy : [tree -> tree] { (copy (node 'n 'f)) = (node 'n (copies 'f)). }
         and copies : [forest -> forest] { (copies none) = none. (copies (more 't 'f)) = (more (copy 't) (copies 'f)). }
         theorem same_tree : (= (copy 't) 't) { induct on 't. }",
    );
}

#[test]
fn a_term_that_is_no_variable_is_a_measure() {
    holds(
        "theorem by_length : [('xs : list) -> (= (app 'xs nil) 'xs)] {
           induct on (len 'xs).
           goal [('xs : list) -> (= (len 'xs) Z) -> (= (app 'xs nil) 'xs)] { split on 'xs. }
           goal [('n : nat) -> ('xs : list) -> [('ys : list) -> (= (len 'ys) 'n) -> (= (app 'ys nil) 'ys)]
                 -> (= (len 'xs) (S 'n)) -> (= (app 'xs nil) 'xs)] { split on 'xs. }
         }",
    );
}

#[test]
fn splitting_using_and_generalising_go_on_with_the_goal_that_is_left() {
    holds(
        "theorem twice : [('p : [item -> bool]) -> ('xs : list) -> (= (filter 'p (filter 'p 'xs)) (filter 'p 'xs))] {
           induct on 'xs to [('q : [item -> bool]) -> ('x : item) -> ('ys : list)
             -> (= (filter 'q (filter 'q 'ys)) (filter 'q 'ys))
             -> (= (filter 'q (filter 'q (cons 'x 'ys))) (filter 'q (cons 'x 'ys)))].
           split on ('q 'x).
         }
         theorem rev_rev : (= (rev (rev 'xs)) 'xs) {
           induct on 'xs.
           use hypothesis 1 to [('x : item) -> ('ys : list) -> (= (rev (app 'ys (cons 'x nil))) (cons 'x (rev 'ys)))].
           induct on 'ys.
         }
         theorem apart : (= (plus 'x (S 'x)) (S (plus 'x 'x))) {
           generalise to [('x : nat) -> ('y : nat) -> (= (S (plus 'x 'y)) (plus 'x (S 'y)))].
           induct on 'x.
         }",
    );
}

#[test]
fn with_no_goal_stated_a_hypothesis_is_used_in_the_way_that_closes() {
    holds(
        "f : [nat -> nat]. g : [nat -> nat].
         theorem t : [(= 'a (S (f 'a))) -> (= (le (S Z) 'a) (le (f 'a) (f 'a)))
           -> (= (le Z (g 'a)) (le (S Z) 'a))] { use hypothesis 1. }",
    );
}

#[test]
fn commutativity_rewrites_only_towards_the_simpler_side() {
    holds(
        "theorem zero : (= (plus 'x Z) 'x) { induct on 'x. }
         theorem next : (= (plus 'x (S 'y)) (S (plus 'x 'y))) { induct on 'x. }
         theorem comm : (= (plus 'x 'y) (plus 'y 'x)) { induct on 'x by zero, next. }
         theorem inner : (= (le (plus 'a 'b) 'c) (le (plus 'b 'a) 'c)) { simplify by comm. }",
    );
}

#[test]
fn a_step_that_does_not_fit_says_why() {
    fails("theorem t : (= (plus 'x Z) 'x) { simplify. }", "is still open");
    fails("theorem t : (= (plus 'x Z) Z) { induct on 'x to (= Z Z). }", "which is not stated");
    fails("theorem t : (= (plus 'x 'y) (plus 'y 'x)) { induct on 'x. }", "leaves 2 goals");
    fails("theorem t : (= (plus 'x Z) 'x) { generalise to (= (plus Z Z) Z). }", "does not fit");
    fails("theorem t : (= (plus Z 'x) 'x) { simplify by plus. }", "is no rule");
    fails("theorem t : (= (plus 'x Z) 'x) { use hypothesis 1. }", "has 0 hypotheses");
    fails("theorem t : (= (len (cons 'x nil)) Z) { split on 'x. }", "has no constructors");
    fails("theorem t : (= (plus 'x Z) 'x) { induct on 'x by list_induction. }", "does not fit");
}

#[test]
fn rules_that_undo_each_other_are_stopped() {
    let check = || {
        fails(
            "f : [nat -> nat -> nat]. g : [nat -> nat -> nat].
         there : (= (f 'x 'y) (S (g 'y 'x))). back : (= (g 'x 'y) (S (f 'y 'x))).
         theorem t : (= (f 'x 'y) Z) { simplify. }",
            "does not end",
        )
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn without_distinctness_constructors_do_not_clash() {
    let text = "= : [('t : type) -> 't -> 't -> prop]. nat : type. z : nat. s : [nat -> nat].
        ind : [('p : [nat -> prop]) -> ('p z) -> [('n : nat) -> ('p 'n) -> ('p (s 'n))] -> ('n : nat) -> ('p 'n)].
        theorem t : [(= z (s z)) -> ('P : prop) -> 'P] { simplify. }
        theorem collapse : [('n : nat) -> (= (s z) z) -> (= (s 'n) (s 'n))] { split on 'n. }";
    let verdicts = Document::from_text("nat.p", text).verdicts;
    assert!(verdicts[0].error.as_ref().unwrap().message.contains("is still open"));
    assert!(verdicts[1].error.is_none());
}
