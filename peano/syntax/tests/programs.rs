//! Datatypes and functions: the rules that they give, and the false theorems that they must not.

use peano_syntax::{Document, Measure, Printer, Size, Termination, Theory};

const BASE: &str = "
    item : type. void : type.
    data bool { false. true. }
    data nat { Z. S nat. }
    data list { nil. cons nat list. }
    function le : [nat -> nat -> bool] {
      (le Z 'y) = true. (le (S 'x) Z) = false. (le (S 'x) (S 'y)) = (le 'x 'y).
    }
    function below : [nat -> list -> list] {
      (below 'n nil) = nil.
      (below 'n (cons 'x 'xs)) = (cons 'x (below 'n 'xs)) if (le 'x 'n) = true.
      (below 'n (cons 'x 'xs)) = (below 'n 'xs) if (le 'x 'n) = false.
    }";

fn theory(more: &str) -> Theory {
    match Document::from_text("test.p", &format!("{BASE}\n{more}")).into_theory() {
        Ok(theory) => theory,
        Err(errors) => panic!("{}", errors[0]),
    }
}

fn refusal(more: &str) -> String {
    let document = Document::from_text("test.p", &format!("{BASE}\n{more}"));
    document.errors.first().unwrap_or_else(|| panic!("accepted: {more}")).message.clone()
}

fn statement(theory: &Theory, name: &str) -> String {
    Printer::new(&theory.env, &theory.signature).show(theory.signature.get(name).unwrap().ty)
}

fn termination(more: &str) -> Termination {
    theory(more).signature.program().functions().last().unwrap().termination.clone()
}

#[test]
fn a_datatype_gives_induction_cases_injectivity_and_distinctness() {
    let theory = theory("");
    assert_eq!(
        statement(&theory, "list_induction"),
        "[('f : [list -> prop]) -> ('f nil) \
         -> [('a : nat) -> ('b : list) -> ('f 'b) -> ('f (cons 'a 'b))] -> ('a : list) -> ('f 'a)]"
    );
    assert_eq!(
        statement(&theory, "nat_cases"),
        "[('f : [nat -> prop]) -> ('f Z) -> [('a : nat) -> ('f (S 'a))] -> ('a : nat) -> ('f 'a)]"
    );
    assert_eq!(
        statement(&theory, "S_injective_1"),
        "[('a : nat) -> ('b : nat) -> (= (S 'a) (S 'b)) -> (= 'a 'b)]"
    );
    assert_eq!(statement(&theory, "Z_not_S"), "[('a : nat) -> (= Z (S 'a)) -> ('A : prop) -> 'A]");
}

#[test]
fn a_function_gives_guarded_equations_and_induction_along_its_recursion() {
    let theory = theory("");
    assert_eq!(
        statement(&theory, "below_3"),
        "[('a : nat) -> ('b : nat) -> ('c : list) -> (= (le 'b 'a) false) \
         -> (= (below 'a (cons 'b 'c)) (below 'a 'c))]"
    );
    assert_eq!(
        statement(&theory, "le_induction"),
        "[('f : [nat -> nat -> prop]) -> [('a : nat) -> ('f Z 'a)] -> [('a : nat) -> ('f (S 'a) Z)] \
         -> [('a : nat) -> ('b : nat) -> ('f 'a 'b) -> ('f (S 'a) (S 'b))] \
         -> ('a : nat) -> ('b : nat) -> ('f 'a 'b)]"
    );
}

#[test]
fn mutual_and_infinitely_branching_datatypes_get_all_their_hypotheses() {
    let theory = theory(
        "data tree { node nat forest. } and forest { none. more tree forest. }
         data ordinal { zero. limit [nat -> ordinal]. }",
    );
    assert!(
        statement(&theory, "forest_induction").contains("('f 'a) -> ('g 'b) -> ('g (more 'a 'b))")
    );
    assert!(
        statement(&theory, "ordinal_induction")
            .contains("[('a : nat) -> ('f ('g 'a))] -> ('f (limit 'g))")
    );
}

#[test]
fn recursions_that_fall_in_some_order_of_sizes_terminate() {
    let ackermann = "function ack : [nat -> nat -> nat] {
        (ack Z 'n) = (S 'n). (ack (S 'm) Z) = (ack 'm (S Z)).
        (ack (S 'm) (S 'n)) = (ack 'm (ack (S 'm) 'n)). }";
    let by = |places: &[usize]| Measure::Sum(Size::Spine, vec![places.to_vec()]);
    assert_eq!(termination(ackermann), Termination::Measures(vec![by(&[0]), by(&[1])]));
    let swapping = "function mix : [list -> list -> list] {
        (mix nil 'ys) = 'ys. (mix (cons 'x 'xs) 'ys) = (cons 'x (mix 'ys 'xs)). }";
    assert_eq!(termination(swapping), Termination::Measures(vec![by(&[0, 1])]));
    let computed = "function thin : [list -> list] {
        (thin nil) = nil. (thin (cons 'x 'xs)) = (cons 'x (thin (below 'x 'xs))). }";
    assert_eq!(termination(computed), Termination::Measures(vec![by(&[0])]));
    let mutual = "function f : [nat -> nat] { (f 'x) = (g 'x). }
        and g : [nat -> nat] { (g Z) = Z. (g (S 'x)) = (f 'x). }";
    assert!(matches!(termination(mutual), Termination::Measures(found) if found.len() == 2));
}

#[test]
fn recursions_that_may_not_end_are_refused() {
    let grow =
        "function grow : [list -> list] { (grow nil) = (cons Z nil). (grow (cons 'x 'xs)) = 'xs. }";
    for branches in [
        "(f 'x) = (f 'x).",
        "(f 'x) = (cons Z (f 'x)).",
        "(f (cons 'x 'xs)) = (f (cons 'x (cons 'x 'xs))).",
        "(f (cons 'x 'xs)) = (f (cons (S 'x) 'xs)).",
        "(f (cons 'x 'xs)) = (f (f 'xs)).",
        "(f (cons 'x 'xs)) = (f (grow 'xs)).",
        "(f (cons 'x 'xs)) = (f (below 'x (cons 'x 'xs))).",
        "(f 'x) = nil if (f 'x) = (cons 'y 'z).",
        "(f 'x) = (f 'ys) if (grow 'x) = (cons 'y 'ys).",
        "(f (cons 'x 'xs)) = ((lambda ('g : [list -> list]) ('g (cons 'x 'xs))) f).",
        "(f 'x) = (twice f 'x).",
        "(f (cons 'x 'xs)) = (twice (lambda ('y : list) (f 'y)) 'xs).",
    ] {
        let text = format!(
            "{grow} twice : [[list -> list] -> list -> list]. function f : [list -> list] {{ {branches} }}"
        );
        assert!(refusal(&text).contains("not shown to terminate"), "{branches}");
        assert_eq!(
            termination(&text.replace("function f", "assumed function f")),
            Termination::Assumed
        );
    }
    let seesaw = "function f : [nat -> nat -> nat] {
        (f (S 'x) Z) = (f 'x (S Z)). (f Z (S 'y)) = (f (S Z) 'y). }";
    assert!(refusal(seesaw).contains("not shown to terminate"));
    let liar = "function f : [nat -> bool] { (f 'x) = true iff (= (f 'x) false). }";
    assert!(refusal(liar).contains("not shown to terminate"));
    let ring = "function f : [nat -> nat] { (f (S 'x)) = (g 'x). } and g : [nat -> nat] { (g 'x) = (f (S 'x)). }";
    assert!(refusal(ring).contains("not shown to terminate"));
}

#[test]
fn an_assumed_function_gets_induction_only_if_it_terminates_anyway() {
    let theory = theory(
        "assumed function spin : [nat -> nat] { (spin 'x) = (spin 'x). }
         assumed function down : [nat -> nat] { (down (S 'x)) = (down 'x). }",
    );
    assert!(theory.signature.get("spin_induction").is_none());
    assert!(theory.signature.get("down_induction").is_some());
    assert_eq!(theory.signature.program().assumed().count(), 1);
}

#[test]
fn empty_negative_and_large_datatypes_are_refused() {
    for (text, cause) in [
        ("data none { }", "is empty"),
        ("data stream { next nat stream. }", "is empty"),
        ("data a { mk b. } and b { km [nat -> a]. }", "is empty"),
        ("data bad { stop. wrap [bad -> nat]. }", "strictly positive"),
        ("data bad { stop. wrap [[bad -> prop] -> prop]. }", "strictly positive"),
        ("box : [type -> type]. data bad { stop. wrap (box bad). }", "strictly positive"),
        ("data big { wrap type. }", "type of values"),
        ("data proof { wrap (= Z (S Z)). }", "type of values"),
        ("data twice { a. a. }", "already declared"),
    ] {
        assert!(refusal(text).contains(cause), "{text}");
    }
}

#[test]
fn branches_may_overlap_only_where_they_agree() {
    theory(
        "function m : [nat -> nat -> nat] { (m Z 'y) = 'y. (m 'x Z) = 'x. (m (S 'x) (S 'y)) = Z. }",
    );
    for branches in [
        "(m Z 'y) = Z. (m 'x Z) = (S Z).",
        "(m 'x 'y) = Z if (le 'x 'y) = true. (m 'x 'y) = (S Z) if (le 'y 'x) = true.",
    ] {
        assert!(
            refusal(&format!("function m : [nat -> nat -> nat] {{ {branches} }}"))
                .contains("different values")
        );
    }
    assert!(refusal("function m : [nat -> nat -> nat] { (m 'x 'x) = Z. }").contains("bound twice"));
    assert!(
        refusal("function m : [nat -> bool] { (m (le 'x 'y)) = true. }").contains("no constructor")
    );
}

#[test]
fn a_missing_case_or_a_selector_conjures_no_member_of_a_type() {
    for text in [
        "function f : [nat -> void] { }",
        "function f : [nat -> void] { (f (S 'x)) = (f 'x). }",
        "data box { wrap void. } function f : [nat -> box] { }",
        "data maybe { nothing. just (it : void). }",
        "function f : [nat -> void] { (f 'x) = (f 'x). } terminates { }",
    ] {
        assert!(refusal(text).contains("may have no member"), "{text}");
    }
    let theory = theory("some : item. data maybe { nothing. just (it : item). }");
    assert_eq!(statement(&theory, "it_1"), "[('a : item) -> (= (it (just 'a)) 'a)]");
    assert!(theory.signature.get("it_2").is_none());
}

#[test]
fn a_refused_function_leaves_nothing_to_prove_from() {
    let text = format!(
        "{BASE} empty : [void -> (= true false)].
         function f : void {{ f = f. }}
         theorem wrong : (= true false) {{ apply empty. }}"
    );
    let document = Document::from_text("test.p", &text);
    assert!(document.verdicts[0].error.is_some() && document.theory.signature.get("f").is_none());
}

#[test]
fn a_field_of_what_a_guard_found_is_smaller_and_many_guards_are_no_trouble() {
    let same = "function id : [nat -> nat] { (id 'x) = 'x. } data tree { leaf. fork tree tree. }
        function it : [tree -> tree] { (it 't) = 't. }";
    let falls =
        format!("{same} function h : [nat -> nat] {{ (h 'x) = (S (h 'y)) if (id 'x) = (S 'y). }}");
    assert!(matches!(termination(&falls), Termination::Measures(_)));
    let guards: Vec<_> =
        (0..40).map(|n| format!("(it (fork 'y{n} 'y{n})) = (fork 'y{} 'z{n})", n + 1)).collect();
    let doubling = format!(
        "{same} function f : [tree -> tree] {{ (f 'y0) = (f 'y40) if {}. }}",
        guards.join(", ")
    );
    assert!(refusal(&doubling).contains("not shown to terminate"));
}

#[test]
fn a_termination_proof_is_checked() {
    let needless =
        "function f : [nat -> nat] { (f (S 'x)) = (f 'x). } terminates { apply nonsense. }";
    assert!(refusal(needless).contains("`nonsense` is not declared"));
    let text = "function f : [nat -> nat] { (f 'x) = (S (f 'x)). } terminates { intro p : [nat -> prop]. }";
    assert!(refusal(text).contains("is still open"));
}

#[test]
fn the_new_keywords_remain_names() {
    let text =
        "data : type. function : data. and : data. assumed : data. integers : data. if : data.
        data two { a. b. } and : prop.";
    let document = Document::from_text("test.p", text);
    assert_eq!(document.errors.len(), 1);
    assert!(document.errors[0].message.contains("`and` is already declared"));
}

#[test]
fn axioms_get_the_roles_that_they_state_and_no_more() {
    let text = "= : [('t : type) -> 't -> 't -> prop]. nat : type. z : nat. s : [nat -> nat].
        + : [nat -> nat -> nat]. false : prop.
        +_z : (= (+ 'a z) 'a). +_s : (= (+ 'a (s 'b)) (s (+ 'a 'b))). comm : (= (+ 'a 'b) (+ 'b 'a)).
        ind : [('p : [nat -> prop]) -> ('p z) -> [('n : nat) -> ('p 'n) -> ('p (s 'n))] -> ('n : nat) -> ('p 'n)].";
    let laws = "inj : [(= (s 'a) (s 'b)) -> (= 'a 'b)]. apart : [(= z (s 'a)) -> false]. absurd : [false -> 'q].";
    for (text, is_free) in [(text.to_owned(), false), (format!("{text} {laws}"), true)] {
        let Theory { env, signature, .. } =
            Document::from_text("nat.p", &text).into_theory().unwrap();
        let (roles, named) = (signature.roles(&env), |name| signature.get(name).unwrap().constant);
        let nat = roles.sort(named("nat")).unwrap();
        assert_eq!((&nat.constructors[..], nat.is_free), (&[named("z"), named("s")][..], is_free));
        let plus = roles.definition(named("+")).unwrap();
        assert_eq!((plus.equations.len(), plus.is_recursive), (2, true));
    }
}

#[test]
fn integers_need_the_booleans_and_their_own_names() {
    assert!(theory("integers.").signature.program().integers().is_some());
    assert!(refusal("div : nat. integers.").contains("`div` is already declared"));
    assert!(Document::from_text("test.p", "integers.").errors[0].message.contains("data bool"));
}
