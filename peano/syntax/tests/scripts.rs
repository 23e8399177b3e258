//! What the SMT-LIB reader makes of a script, and what it refuses.

use peano_syntax::{Document, Extent};

const BASE: &str = "(declare-datatype Nat ((Z) (S (pred Nat))))
(declare-datatype seq (par (a) ((end) (more (first a) (rest (seq a))))))
(declare-fun good (Nat) Bool)\n";

fn read(script: &str, extent: Extent) -> Document {
    let text = format!("{BASE}{script}");
    let read = move || Document::from_script("t.smt2", &text, extent);
    std::thread::Builder::new().stack_size(256 << 20).spawn(read).unwrap().join().unwrap()
}

/// The translation, which must hold as a file of its own.
fn translated(script: &str) -> String {
    let document = read(script, Extent::Needed);
    assert!(document.errors.is_empty(), "{}", document.errors[0]);
    let source = document.theory.source.clone();
    assert!(Document::from_text("t.p", &source).into_problem().is_ok(), "{source}");
    source
}

#[track_caller]
fn assert_has(script: &str, parts: &[&str]) {
    let text = translated(script);
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

#[track_caller]
fn assert_goal(script: &str, goal: &str) {
    assert_has(script, &[&format!("theorem goal : {goal} {{ }}")]);
}

#[test]
fn a_translation_has_only_what_is_used() {
    let script = "(define-fun-rec unused ((n Nat)) Nat (match n ((Z Z) ((S m) (unused m)))))
        (define-fun-rec keep (par (a) (((p (=> a Bool)) (xs (seq a))) (seq a)))
          (match xs ((end xs) ((more y ys) (let ((r (keep p ys))) (ite (@ p y) (more y r) r))))))
        (prove (par (t) (forall ((xs (seq t))) (= (keep (lambda ((x t)) true) xs) xs))))";
    let expected = "data bool { false. true. }
t : type.
some_t : t.
data seq { end. more t seq. }

function keep : [[t -> bool] -> seq -> seq] {
  (keep 'p end) = end.
  (keep 'p (more 'y 'ys)) = (more 'y (keep 'p 'ys)) if ('p 'y) = true.
  (keep 'p (more 'y 'ys)) = (keep 'p 'ys) if ('p 'y) = false.
}

function goal_lambda : [t -> bool] {
  (goal_lambda 'x) = true.
}

theorem goal : [('xs : seq) -> (= (keep goal_lambda 'xs) 'xs)] { }
";
    assert_eq!(translated(script), expected);
    assert!(read(script, Extent::Whole).theory.source.contains("\nfunction unused"));
}

#[test]
fn equations_that_may_contradict_each_other_stay_and_are_assumed() {
    let script = "(define-fun-rec up ((n Nat)) Nat (S (up n))) (prove (good Z))";
    assert_has(script, &["assumed function up"]);
    let theory = read(script, Extent::Needed).into_problem().unwrap();
    assert_eq!(Vec::from_iter(theory.signature.assumed_functions()), ["up"]);
    assert!(!theory.source.contains("theorem") && theory.goals[0].is_open);
}

#[test]
fn functions_are_recovered_from_equations() {
    let len = "(declare-fun len ((seq Nat)) Nat) (assert (forall ((l (seq Nat)))
        (= (len l) (ite (is-more l) (S (len (rest l))) Z))))";
    assert_has(len, &["\nfunction len", "(len end) = Z.", "(len (more 'n 's)) = (S (len 's))."]);
    let atoms = "(assert (good Z)) (assert (not (good (S Z))))
        (assert (forall ((n Nat)) (= (good n) (good (S (S n)))))) (assert (not (good (S (S Z)))))";
    assert_has(atoms, &["(good Z) = true.", "(good (S Z)) = false.", "goal : (= (good (S (S Z)))"]);
    let conditional = "(declare-fun f (Nat) Nat)
        (assert (forall ((n Nat)) (and (=> (good n) (= (f n) n)) (or (good n) (= Z Z)))))
        (assert (forall ((n Nat)) (=> (not (good n)) (= (f n) Z))))";
    assert_has(conditional, &["(f 'n) = 'n if (good 'n) = true.", "= Z if (good 'n) = false."]);
}

#[test]
fn what_defines_nothing_is_a_premise() {
    let script = "(declare-fun add (Nat Nat) Nat)
        (assert (! (forall ((m Nat) (n Nat)) (= (add m n) (add n m))) :named swap))
        (assert (forall ((n Nat)) (= (add Z n) n)))
        (assert (forall ((n Nat)) (= (add n Z) (S n))))
        (assert (forall ((n Nat)) (= (add n n) n)))";
    let premises = ["swap : [('m : Nat)", "(= (add 'n Z) (S 'n))].", "(= (add 'n 'n) 'n)]."];
    assert_has(script, &premises);
    assert_has(script, &["{\n  (add Z 'n) = 'n.\n}"]);
}

#[test]
fn equations_need_not_suggest_an_order_of_splits() {
    let script = "(declare-fun g (Bool Bool Bool) Nat) (assert (forall ((x Bool)) (and
        (= (g true false x) Z) (= (g false x true) (S Z)) (= (g x true false) (S (S Z))))))";
    assert_has(script, &["\nfunction g", "(g 'x true false) = (S (S Z))."]);
}

#[test]
fn a_plain_script_asks_for_a_contradiction() {
    let constants =
        "(declare-const n Nat) (assert (not (good (S n)))) (assert (good n)) (check-sat)";
    assert_goal(constants, "[('n : Nat) -> (= (good 'n) true) -> (= (good (S 'n)) true)]");
    let two = "(assert (exists ((m Nat)) (good m))) (assert (not (forall ((n Nat)) (= n Z))))";
    assert_goal(two, "[('n : Nat) -> ('m : Nat) -> (= (good 'm) true) -> (= 'n Z)]");
    assert_goal("(assert (forall ((n Nat)) (good n))) (check-sat) (check-sat)", "(= true false)");
    assert!(!translated("(assert (forall ((n Nat)) (good n)))").contains("theorem"));
    let plain = read("(prove (= Z Z))", Extent::Needed).into_problem().unwrap();
    assert!(plain.goals[0].is_open && plain.signature.get("goal").is_none());
    let fixed = "(declare-const k Nat) (define-fun f ((n Nat)) Nat k) (assert (not (= (f Z) k)))";
    assert_has(fixed, &["\nk : Nat.", "goal : (= (f Z) k)"]);
}

#[test]
fn statements_are_horn() {
    let of = |formula| format!("(prove (forall ((m Nat) (n Nat)) {formula}))");
    let expect =
        |formula, rest| assert_goal(&of(formula), &format!("[('m : Nat) -> ('n : Nat) -> {rest}]"));
    expect("(distinct m n)", "(= 'm 'n) -> (= true false)");
    expect(
        "(=> (and (good m) (distinct m n)) (not (good n)))",
        "(= (good 'm) true) -> (= (same 'm 'n) false) -> (= (good 'n) false)",
    );
    expect("(or (good m) (= m n))", "(= (or (good 'm) (same 'm 'n)) true)");
    expect(
        "(=> (forall ((m Nat)) (good m)) (good m))",
        "[('m2 : Nat) -> (= (good 'm2) true)] -> (= (good 'm) true)",
    );
    expect(
        "(exists ((k Nat)) (= (S k) m))",
        "[('k : Nat) -> (= (S 'k) 'm) -> (= true false)] -> (= true false)",
    );
    expect("(= (ite (good m) m n) n)", "(= (ite (good 'm) 'm 'n) 'n)");
    expect("(let ((m n) (n m)) (= m (S n)))", "(= 'n (S 'm))");
}

#[test]
fn integers_have_few_operations() {
    let expect = |formula, rest| {
        assert_goal(
            &format!("(prove (forall ((i Int)) {formula}))"),
            &format!("[('i : int) -> {rest}]"),
        );
    };
    expect(
        "(= (- i 6 1) (- 5))",
        "(= (+ (+ 'i (neg (bit0 (bit1 1)))) (neg 1)) (neg (bit1 (bit0 1))))",
    );
    expect("(< 0 i 1)", "(= (and (not (<= 'i 0)) (not (<= 1 'i))) true)");
    expect(
        "(>= (div i i i) (mod (abs i) 0))",
        "(= (<= (mod (abs 'i) 0) (div (div 'i 'i) 'i)) true)",
    );
    expect("((_ divisible 2) i)", "(= (mod 'i (bit0 1)) 0)");
    let least = "(define-fun least (par (t) (((x t) (y t)) t)) (ite (<= x y) x y))";
    assert_has(&format!("{least} (prove (= (least 0 1) 0))"), &["least : [int -> int -> int]"]);
    let errors = read(&format!("{least} (prove (= (least Z Z) Z))"), Extent::Needed).errors;
    assert_eq!(errors[0].message, "expected a term of sort Int, and this has sort Nat");
}

#[test]
fn a_call_that_needs_its_guard_keeps_it() {
    let down = "(define-fun-rec down ((i Int)) Bool (or (<= i 0) (down (- i 1))))";
    assert_has(down, &["(down 'i) = (down (+ 'i (neg 1))) if (<= 'i 0) = false."]);
    let all = "(define-fun-rec all ((l (seq Nat))) Bool
        (or ((_ is end) l) (and (good (first l)) (all (rest l)))))";
    assert_has(all, &["\nfunction all", "(all (more 'n 's)) = (and (good 'n) (all 's))."]);
}

#[test]
fn quantifiers_in_definitions_are_tests() {
    let odd = "(define-fun later ((n Nat)) Bool (exists ((m Nat)) (= n (S m))))";
    assert_has(odd, &["(later 'n) = false iff [('m : Nat) -> (= 'n (S 'm)) -> (= true false)]."]);
    let recursive = "(define-fun-rec w ((n Nat)) Bool (forall ((m Nat)) (=> (= n (S m)) (w m))))";
    assert_has(recursive, &["\nw : [Nat -> bool].", "premise2 : "]);
}

#[test]
fn each_instance_has_a_name_and_nested_datatypes_are_mutual() {
    let script = "(declare-datatype Rose ((rose (kids (seq Rose)))))
        (define-sort Two (x) (seq (seq x)))
        (prove (forall ((r Rose) (b (Two Bool))) (= (= (kids r) (as end (seq Rose))) (= b end))))";
    assert_has(
        script,
        &["data seq_Rose {", "\nand Rose { rose (kids : seq_Rose). }", "end_seq_bool"],
    );
}

#[test]
fn polymorphic_assertions_are_stated_at_the_sorts_in_use() {
    let script =
        "(declare-fun id (par (a) ((a) a))) (assert (par (a) (forall ((x a)) (= (id x) x))))
        (prove (= (id true) (good (id Z))))";
    assert_has(script, &["(id_Nat 'x) = 'x.", "(id_bool 'x) = 'x.", "need not be one there"]);
    assert!(read(script, Extent::Needed).theory.omits_premises);
}

#[test]
fn names_stay_apart() {
    let names = "|a b| a.b a_b a_b2 || |'x| type lambda if Nat f f_1 f_induction Nat_cases Z_not_S \
        S_injective_1 bool same eval |0| neg int_le_refl |->| |/*| é e\u{301} goal data function";
    let names = names.replace("|a b|", "|a\tb|");
    let define = |name| {
        format!(
            "(define-fun-rec {name} ((x Nat) (|x y| Nat) (x_y Nat)) Nat
        (match x ((Z x_y) ((S x) ({name} x x_y |x y|)))))"
        )
    };
    let script = String::from_iter(names.split(' ').map(define)) + "(define-fun one () Int 1)";
    assert_eq!(translated(&script).matches("\nfunction ").count(), names.split(' ').count() + 1);
    assert_has(&script, &["function a_b :", "function a_b2 :", "function f :", "function same :"]);
}

#[test]
fn a_word_of_peano_can_name_anything() {
    let words = "theorem lemma verify test import using assume axiom data function assumed \
        integers terminates if iff goal premise bool prop";
    for word in words.split(' ') {
        translated(&format!("(declare-sort {word} 0) (prove (forall ((x {word})) (= x x)))"));
        translated(&format!("(declare-const {word} Nat) (define-fun f () Nat {word})"));
        translated(&format!("(assert (! (forall ((n Nat)) (good (pred n))) :named {word}))"));
        let constructor = format!("(declare-datatype T (({word}))) (define-fun f () T {word})");
        assert_has(&constructor, &["function f : T"]);
    }
}

#[test]
fn the_lexical_rules_are_the_standards() {
    let script = "(set-info :source |a ; ) \" \n|) (set-info :note \"a \"\" ) ; |\") ; (((\n\
        (set-option :x #b01) (set-info :smt-lib-version 2.6) (declare-const |let| Nat)\n\
        (assert (not (! (|good| |let|) :pattern ((good Z)) :flag))) (check-sat) (exit) )))";
    assert_goal(script, "[('let : Nat) -> (= (good 'let) true)]");
    let older = "(declare-datatypes (a) ((Maybe (none) (just (it a))))) (declare-sort Int 0)
        (assert-not (forall ((m (Maybe Int))) (match m (case default true) (case none false))))";
    assert_has(older, &["(goal_match none) = false.", "(goal_match (just 'i)) = true."]);
}

#[test]
fn nothing_blows_up() {
    let nest = |open: &str, inner, close: &str| open.repeat(60) + inner + &close.repeat(60);
    let bodies = [
        nest("(let ((x (h x x))) ", "x", ")"),
        nest("(h (ite (good x) Z x) (let ((x (h Z x))) ", "x", "))"),
        nest("(ite (good x) Z (let ((x (S x))) ", "x", "))"),
    ];
    for body in bodies {
        let script = format!("(declare-fun h (Nat Nat) Nat) (define-fun f ((x Nat)) Nat {body})");
        assert!(translated(&script).len() < 500_000);
    }
    let inputs = String::from_iter((0..20).map(|n| format!("(x{n} Way)")));
    let body = String::from_iter((0..20).map(|n| format!("(match x{n} ((up true) (_ ")));
    let script = format!(
        "(declare-datatype Way ((up) (down) (left) (right)))
        (define-fun f ({inputs}) Bool {body} false{})",
        ")))".repeat(20)
    );
    assert_has(&script, &["function f_otherwise"]);
}

#[test]
fn a_mistake_has_its_place_and_cause() {
    let deep = format!("(assert {}", "(not ".repeat(3000));
    let wide = format!(
        "(declare-datatype Big ((big {})))",
        String::from_iter((0..65).map(|n| format!("(s{n} Nat)")))
    );
    let wide = format!("{wide} (prove (forall ((b Big)) true))");
    let cases = [
        ("(assert (good true))", 15, "expected a term of sort Nat, and this has sort Bool"),
        ("(assert (goood Z))", 10, "`goood` is not declared; did you mean `good`?"),
        ("(assert (good Z Z))", 9, "`good` takes 1 argument, and is given 2"),
        ("(assert (= end end))", 12, "the sort of `end` is ambiguous"),
        ("(assert (= 0 -1))", 14, "did you mean `(- 1)`?"),
        ("(assert (match Z ((Z true))))", 9, "has no case for `S`"),
        ("(assert (let ((x Z) (x Z)) true))", 22, "`x` is bound twice"),
        ("(assert (good Z)", 1, "this `(` is never closed"),
        ("(declare-fun good () Nat)", 14, "`good` is already declared"),
        ("(declare-const |a\u{fffd}| Nat)", 16, "UTF-8"),
        ("(define-fun f ((n Nat)) Nat (f n))", 30, "`f` is not declared"),
        ("(declare-const a (Array Nat Nat))", 19, "`Array` is not supported: arrays"),
        ("(declare-const a (_ BitVec 8))", 18, "bit-vectors"),
        ("(assert (= 0.5 0.5))", 12, "reals"),
        ("(push 1)", 2, "`push` is not supported"),
        ("(check-sat) (assert true)", 14, "after `check-sat`"),
        ("(declare-datatype E ((e (x E)))) (prove (forall ((e E)) false))", 19, "`E` is empty"),
        ("(declare-datatype L ((v) (l (x (=> L L))))) (prove (= v v))", 19, "strictly positive"),
        ("(declare-datatype N (par (a) ((n) (c (x (N (seq a)))))))", 41, "polymorphic recursion"),
        (
            "(define-fun-rec f (par (a) (((x a)) Nat)) (f (more x end)))",
            43,
            "polymorphic recursion",
        ),
        (&deep, 10004, "nested deeper than the limit of 2000"),
        (&wide, 19, "limit of 64 fields"),
    ];
    let empty = Document::from_script("t.smt2", "; nothing\n", Extent::Needed);
    assert!(empty.errors[0].message.contains("is empty"));
    for (script, column, cause) in cases {
        let error = read(script, Extent::Needed).errors.pop().expect(script);
        assert!(
            (error.line, error.column) == (4, column) && error.message.contains(cause),
            "{error}"
        );
    }
}
