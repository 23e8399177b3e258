use peano_kernel::Term;

use crate::api::{Analyser, Engine};
use crate::fixture::{GROUPS, LISTS, LOGIC, NAT, NAT_MUL, State, engine, settings};
use crate::oracle::TestResult::{Failed, Passed, Unknown, Vacuous};
use crate::oracle::{Effort, Method, TestResult};

const PROGRAM: &str = "item : type.
    data bool { false. true. }
    data nat { Z. S (pred : nat). }
    data list { nil. cons (head : nat) (tail : list). }
    data items { none. more item items. }
    data tree { leaf. node tree nat tree. }
    function plus : [nat -> nat -> nat] { (plus Z 'b) = 'b. (plus (S 'a) 'b) = (S (plus 'a 'b)). }
    function le : [nat -> nat -> bool] {
      (le Z 'b) = true. (le (S 'a) Z) = false. (le (S 'a) (S 'b)) = (le 'a 'b).
    }
    function len : [list -> nat] { (len nil) = Z. (len (cons 'x 'l)) = (S (len 'l)). }
    function app : [list -> list -> list] {
      (app nil 'm) = 'm. (app (cons 'x 'l) 'm) = (cons 'x (app 'l 'm)).
    }
    function rev : [list -> list] {
      (rev nil) = nil. (rev (cons 'x 'l)) = (app (rev 'l) (cons 'x nil)).
    }
    function onto : [list -> list -> list] {
      (onto nil 'm) = 'm. (onto (cons 'x 'l) 'm) = (onto 'l (cons 'x 'm)).
    }
    function sorted : [list -> bool] {
      (sorted nil) = true. (sorted (cons 'x nil)) = true.
      (sorted (cons 'x (cons 'y 'l))) = (sorted (cons 'y 'l)) if (le 'x 'y) = true.
      (sorted (cons 'x (cons 'y 'l))) = false if (le 'x 'y) = false.
    }
    function insert : [nat -> list -> list] {
      (insert 'x nil) = (cons 'x nil).
      (insert 'x (cons 'y 'l)) = (cons 'x (cons 'y 'l)) if (le 'x 'y) = true.
      (insert 'x (cons 'y 'l)) = (cons 'y (insert 'x 'l)) if (le 'x 'y) = false.
    }
    function map : [[nat -> nat] -> list -> list] {
      (map 'f nil) = nil. (map 'f (cons 'x 'l)) = (cons ('f 'x) (map 'f 'l)).
    }
    function last : [list -> nat] {
      (last (cons 'x nil)) = 'x. (last (cons 'x (cons 'y 'l))) = (last (cons 'y 'l)).
    }
    function flat : [tree -> list] {
      (flat leaf) = nil. (flat (node 'l 'x 'r)) = (app (flat 'l) (cons 'x (flat 'r))).
    }
    function same : [item -> item -> bool] { (same 'x 'y) = true iff (= 'x 'y). }
    function least : [nat -> bool] { (least 'x) = true iff [('y : nat) -> (= (le 'x 'y) true)]. }
    function constant : [[bool -> nat] -> bool] {
      (constant 'f) = true iff [('b : bool) -> (= ('f 'b) ('f true))].
    }
    integers.";

const ORDER: &str = "= : [('t : type) -> 't -> 't -> prop].
    nat : type. z : nat. s : [nat -> nat]. absurd : prop.
    + : [nat -> nat -> nat]. max : [nat -> nat -> nat]. <= : [nat -> nat -> prop].
    anything : [('p : prop) -> absurd -> 'p].
    s_inj : [(= (s 'a) (s 'b)) -> (= 'a 'b)].
    z_ne_s : [(= z (s 'a)) -> absurd].
    +_z : (= (+ 'a z) 'a). +_s : (= (+ 'a (s 'b)) (s (+ 'a 'b))).
    max_z : (= (max z 'b) 'b). max_z' : (= (max 'a z) 'a).
    max_s : (= (max (s 'a) (s 'b)) (s (max 'a 'b))).
    le_inv : [(<= (s 'a) (s 'b)) -> (<= 'a 'b)].
    le_z : (<= z 'a). le_s : [(<= 'a 'b) -> (<= (s 'a) (s 'b))].
    le_s_z : [(<= (s 'a) z) -> absurd].
    ind : [('p : [nat -> prop]) -> ('p z) -> [('n : nat) -> ('p 'n) -> ('p (s 'n))]
      -> [('n : nat) -> ('p 'n)]].";

fn program_with(more: &str) -> Engine {
    engine(&format!("{PROGRAM} {more}"))
}

fn test(engine: &Engine, statement: &str, effort: Effort) -> TestResult {
    let mut state = State::posed(engine.clone(), statement).introduced();
    let (_, env, claim) = state.parts();
    engine.testers.test(env, &claim, effort)
}

/// With a short hunt, if the usual try finds none.
fn counterexample(engine: &Engine, statement: &str) -> Option<String> {
    let (mut analyser, mut turns) = (Analyser::new(engine, settings().moves), 0..3);
    let found = analyser.counterexample(statement).unwrap();
    found.or_else(|| analyser.hunt(statement, &mut || turns.next().is_some()).unwrap())
}

fn assert_refuted(engine: &Engine, statements: &[&str]) {
    for statement in statements {
        assert_eq!(test(engine, statement, Effort::Quick), Failed, "{statement}");
        assert!(counterexample(engine, statement).is_some(), "{statement}");
    }
}

fn assert_stands(engine: &Engine, expected: TestResult, statements: &[&str]) {
    for statement in statements {
        assert_eq!(test(engine, statement, Effort::Thorough), expected, "{statement}");
        assert_eq!(counterexample(engine, statement), None, "{statement}");
    }
}

const TRUE_OF_LISTS: &[&str] = &[
    "(= (rev (app 'l 'm)) (app (rev 'm) (rev 'l)))",
    "(= (plus 'a 'b) (plus 'b 'a))",
    "[(= (sorted 'l) true) -> (= (sorted (insert 'x 'l)) true)]",
    "(= (map 'f (rev 'l)) (rev (map 'f 'l)))",
    "(= (map (plus Z) 'l) (map (lambda ('x : nat) 'x) 'l))",
    "[(= (len 'l) (len 'm)) -> (= (app 'l 'k) (app 'm 'k)) -> (= 'l 'm)]",
];

#[test]
fn true_claims_pass_and_false_ones_fail_quickly() {
    let engine = program_with("");
    assert_eq!(engine.tester(), Some(Method::Evaluation));
    assert_stands(&engine, Passed, TRUE_OF_LISTS);
    assert_stands(&engine, Vacuous, &["[(= (S 'a) Z) -> (= 'a Z)]"]);
    assert_refuted(
        &engine,
        &[
            "(= (rev 'l) 'l)",
            "(= (le 'a (S (S (S (S (S Z)))))) true)",
            "[(= (sorted 'l) true) -> (= (le (len 'l) (S (S (S (S Z))))) true)]",
            "[(= (len 'l) (S (S (S Z)))) -> (= (sorted (rev 'l)) true) -> (= (rev 'l) 'l)]",
            "[(= (flat 's) (flat 't)) -> (= 's 't)]",
            "(= (map 'f (map 'f 'l)) (map 'f 'l))",
            "(= (same 'x 'y) true)",
            "[(= (<= (bit0 (bit1 (bit0 (bit0 (bit1 1))))) 'n) true) -> (= 'n 0)]",
        ],
    );
}

#[test]
fn a_counterexample_gives_values_and_choices() {
    let engine = program_with("f : [nat -> item].");
    let found = |statement| counterexample(&engine, statement).unwrap();
    assert_eq!(found("(= (rev 'l) 'l)"), "(= (rev l) l) is false for l = [S Z, Z]");
    assert_eq!(found("(= (<= 0 'n) true)"), "(= (<= 0 n) true) is false for n = -1");
    assert_eq!(found("(= (map 'g 'l) 'l)"), "(= (map g l) l) is false for g (S Z) = Z, l = [S Z]");
    let choices = "is false\nwith these choices for what the theory leaves open:\n  ";
    assert_eq!(found("(= (head nil) Z)"), format!("(= (head nil) Z) {choices}head [] = S Z"));
    assert_eq!(found("(= (div 1 0) 0)"), format!("(= (div 1 0) 0) {choices}div 1 0 = 1"));
    assert!(found("(= (f Z) (f (S Z)))").ends_with("  f Z = item#0\n  f (S Z) = item#1"));
}

#[test]
fn a_failure_that_is_found_at_random_is_shrunk() {
    let nine = (0..9).fold("Z".to_owned(), |number, _| format!("(S {number})"));
    let statement =
        format!("[(= (sorted 'l) true) -> (= (le (len (app 'l 'l)) (plus {nine} {nine})) true)]");
    let found = counterexample(&program_with(""), &statement).unwrap();
    assert!(found.contains(&format!("for l = [{}]\n", ["Z"; 10].join(", "))), "{found}");
}

#[test]
fn what_is_left_open_is_fixed_but_may_be_anything() {
    let engine = program_with("f : [nat -> nat]. h : [[nat -> nat] -> nat].");
    assert_refuted(
        &engine,
        &[
            "(= (last nil) (head nil))",
            "(= (cons (head 'l) (tail 'l)) 'l)",
            "(= (mod 'n 0) 'n)",
            "(= (div 0 0) (div 1 0))",
            "(= (f (f 'a)) (f 'a))",
        ],
    );
    assert_stands(
        &engine,
        Passed,
        &[
            "(= (last (app 'l nil)) (last 'l))",
            "(= (pred (plus 'a Z)) (pred 'a))",
            "(= (div (+ 'n 0) 'm) (div 'n (* 1 'm)))",
            "[(= (f 'a) 'a) -> (= (f (f (f 'a))) 'a)]",
            "(= (h (plus Z)) (h (lambda ('x : nat) 'x)))",
            "[(= (same 'x 'y) true) -> (= (more 'x 'l) (more 'y 'l))]",
            "[(= (<= 1 'm) true) -> (= (<= 0 (mod 'n (neg 'm))) true)]",
        ],
    );
}

#[test]
fn an_overflow_tells_nothing() {
    let power =
        |doublings: usize| format!("{}1{}", "(bit0 ".repeat(doublings), ")".repeat(doublings));
    let engine = program_with("");
    let square = format!("(= (<= 1 (* {0} {0})) true)", power(32));
    assert_stands(&engine, Unknown, &[&square, &format!("(= (<= 0 {}) true)", power(63))]);
    assert_stands(&engine, Passed, &[&format!("(= (<= 0 {}) true)", power(62))]);
}

#[test]
fn a_quantifier_is_decided_by_a_witness_or_by_all_of_few_values() {
    let engine = program_with("");
    assert_refuted(&engine, &["(= (least 'a) true)", "(= (constant 'f) false)"]);
    assert_stands(&engine, Unknown, &["(= (least Z) true)"]);
    assert_stands(&engine, Passed, &["[(= (constant 'f) true) -> (= ('f false) ('f true))]"]);
}

#[test]
fn a_quantified_hypothesis_is_guessed_at_only_in_sifting() {
    let engine = program_with("");
    let step = "[('k : list) -> ('l : list) -> [('m : list) -> (= (onto 'l 'm) (app 'k 'm))]
        -> (= (onto (cons 'x 'l) 'n) (app 'k (cons 'x 'n)))]";
    let on_items = "[('f : [nat -> nat]) -> [('a : nat) -> (= ('f 'a) 'a)] -> (= (map 'f 'l) 'l)]";
    assert_stands(&engine, Passed, &[step, on_items]);
    let wrong = "[('a : nat) -> [('b : nat) -> (= (plus 'a 'b) (plus 'b 'a))] -> (= 'a Z)]";
    assert_eq!(test(&engine, wrong, Effort::Quick), Failed);
    let nine = (0..9).fold("Z".to_owned(), |number, _| format!("(S {number})"));
    let far =
        format!("[('f : [nat -> nat]) -> [('b : nat) -> (= (le 'b ('f Z)) true)] -> (= Z {nine})]");
    assert_eq!([counterexample(&engine, wrong), counterexample(&engine, &far)], [None, None]);
}

#[test]
fn a_premise_with_few_instances_is_made_to_hold() {
    let engine = program_with(
        "f : [nat -> nat]. c : nat. small : (= (le (f c) c) true).
        r : [item -> item -> bool]. turns : [(= (r 'x 'y) true) -> (= (r 'y 'x) true)].",
    );
    assert_refuted(&engine, &["(= (f c) c)", "(= (r 'x 'y) true)"]);
    assert_stands(&engine, Passed, &["(= (le (f c) (S c)) true)", "(= (r 'x 'y) (r 'y 'x))"]);
}

#[test]
fn a_premise_that_is_not_verified_stops_refutation() {
    let bounded = program_with("f : [nat -> nat]. small : (= (le (f 'a) 'a) true).");
    assert_stands(&bounded, Unknown, &["(= (f Z) Z)"]);
    let lemma = program_with("turn : (= (plus 'a 'b) (plus 'b 'a)).");
    for engine in [bounded, lemma] {
        assert_eq!(engine.tester(), Some(Method::Sifting));
        assert_stands(&engine, Failed, &["(= (rev 'l) 'l)"]);
    }
    let single = program_with("one : [('x : item) -> ('y : item) -> (= 'x 'y)].");
    assert_eq!(counterexample(&single, "(= (same 'x 'y) true)"), None);
    assert_ne!(test(&single, "(= (same 'x 'y) true)", Effort::Quick), Failed);
    assert!(!program_with("wrong : (= (rev 'l) 'l).").has_tester());
}

#[test]
fn premises_that_no_choice_satisfies_refute_nothing() {
    let engine = program_with(
        "p : [nat -> bool]. c : nat. one : (= (S c) (S Z)). two : (= (le c Z) false).",
    );
    assert_eq!(engine.tester(), Some(Method::Sifting));
    assert_eq!(counterexample(&engine, "(= (p Z) true)"), None);
}

#[test]
fn a_refutation_is_relative_to_the_assumed_functions() {
    let engine = program_with(
        "p : [nat -> bool].
        assumed function spin : [nat -> nat] { (spin 'a) = (spin (S 'a)). }
        assumed function f : [nat -> nat] {
          (f 'a) = (S (f 'a)) if (p 'a) = true. (f 'a) = Z if (p 'a) = false.
        }
        assumed function g : [item -> item -> nat] {
          (g 'x 'y) = Z if (same 'x 'y) = true. (g 'x 'y) = (S (g 'x 'y)) if (same 'x 'y) = false.
        }",
    );
    assert_stands(&engine, Unknown, &["(= (spin Z) (spin (S Z)))"]);
    // The equations have a solution only if these hold.
    for forced in ["(= (p 'a) false)", "(= (f 'a) Z)", "(= (same 'x 'y) true)"] {
        assert_eq!(counterexample(&engine, forced), None, "{forced}");
    }
    let found = counterexample(&engine, "(= (rev 'l) 'l)").unwrap();
    assert!(found.ends_with("provided that the assumed functions exist: spin, f, g"));

    let searching = program_with(
        "p : [nat -> bool]. assumed function next : [nat -> nat] {
          (next 'a) = 'a if (p 'a) = true. (next 'a) = (next (S 'a)) if (p 'a) = false.
        }",
    );
    // With tail calls alone there is a solution, whatever is chosen.
    assert_refuted(&searching, &["(= (next 'a) 'a)"]);
}

#[test]
fn branches_in_conflict_refute_nothing() {
    let clash = program_with("assumed function f : [nat -> nat] { (f 'a) = Z. (f Z) = (S Z). }");
    assert_stands(&clash, Unknown, &["(= (f Z) (S Z))", "(= (rev 'l) 'l)"]);
}

#[test]
fn axioms_that_define_functions_and_predicates_have_the_term_model() {
    let order = engine(ORDER);
    assert_eq!(order.tester(), Some(Method::Evaluation));
    assert_refuted(&order, &["(<= (max 'a 'b) 'a)", "[(<= 'a 'b) -> (<= 'b 'a)]", "absurd"]);
    assert_stands(&order, Passed, &["(<= (max 'a 'b) (+ 'a 'b))"]);

    let with_law = engine(&format!("{ORDER} chain : [(<= 'a 'b) -> (<= 'b 'c) -> (<= 'a 'c)]."));
    assert_stands(&with_law, Failed, &["(<= (max 'a 'b) 'a)"]);
    // The least predicate with these clauses is not the only one.
    let open = ORDER.replace("le_s_z : [(<= (s 'a) z) -> absurd].", "far : (<= (+ 'a (s z)) 'a).");
    assert_stands(&engine(&open), Unknown, &["(<= (s z) z)"]);
    let looping = engine(&format!("{ORDER} f : [nat -> nat]. up : (= (f (s 'a)) (s (f (s 'a))))."));
    assert_eq!(counterexample(&looping, "(= z (s z))"), None);
}

#[test]
fn finite_models_come_first_and_only_for_axioms() {
    for theory in [NAT, NAT_MUL, GROUPS, LISTS, LOGIC] {
        assert_eq!(engine(theory).tester(), Some(Method::FiniteModels));
    }
    assert_eq!(engine("data bool { no. yes. }").tester(), Some(Method::Evaluation));
}

#[test]
fn equal_terms_and_no_others_share_a_fingerprint() {
    let engine = program_with("");
    let agree = |statement| {
        let mut state = State::posed(engine.clone(), statement).introduced();
        let (sides, (_, env, claim)) = (state.sides(), state.parts());
        let of =
            |term: Term| engine.testers.fingerprint(env, &claim.variables(env), term, sides.ty);
        of(sides.left).unwrap() == of(sides.right).unwrap()
    };
    assert!(TRUE_OF_LISTS.iter().filter(|law| law.starts_with('(')).all(|law| agree(law)));
    assert!(agree("(= (last (rev (rev 'l))) (last 'l))") && agree("(= (* 'n 'm) (* 'm 'n))"));
    for differ in [
        "(= (rev 'l) 'l)",
        "(= (map 'f 'l) (map 'g 'l))",
        "[('f : [nat -> nat]) -> (= ('f (plus 'a 'b)) ('f (plus 'a 'a)))]",
        "(= (same 'x 'y) false)",
        "(= (le (S 'a) 'b) (le 'a 'b))",
        "(= (sorted (cons 'x 'l)) (sorted 'l))",
    ] {
        assert!(!agree(differ), "{differ}");
    }
}
