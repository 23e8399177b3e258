//! One test for each way in which the kernel must say no.

use peano_kernel::{Env, Error, Sort, Term};

fn numbers() -> (Env, Term, Term, Term) {
    let mut env = Env::new();
    let nat = env.declare(Env::TYPE).unwrap();
    let zero = env.declare(nat).unwrap();
    let unary = env.pi(nat, nat);
    let next = env.declare(unary).unwrap();
    (env, nat, zero, next)
}

#[test]
fn only_prop_is_impredicative() {
    let mut env = Env::new();
    let variable = env.bound(0);
    let (over_props, over_types) = (env.pi(Env::PROP, variable), env.pi(Env::TYPE, variable));
    assert_eq!(env.sort_of(over_props), Ok(Sort::Prop));
    assert_eq!(env.sort_of(over_types), Ok(Sort::Kind));
    assert!(env.define(Env::TYPE, over_types).is_err());
    assert!(env.define(Env::TYPE, Env::TYPE).is_err());
    assert_eq!(env.declare(Env::KIND), Err(Error::TooLarge));
    let gives_type = env.lam(Env::PROP, Env::TYPE);
    assert_eq!(env.infer(gives_type), Err(Error::TooLarge));
}

#[test]
fn applications_and_domains_are_checked() {
    let (mut env, nat, zero, next) = numbers();
    let (at_type, of_number) = (env.app(next, nat), env.app(zero, zero));
    let over_number = env.lam(zero, zero);
    assert!(matches!(env.infer(at_type), Err(Error::Mismatch { .. })));
    assert!(matches!(env.infer(of_number), Err(Error::NotAFunction { .. })));
    assert!(matches!(env.infer(over_number), Err(Error::NotAType { .. })));
}

#[test]
fn an_ill_typed_argument_is_refused_though_reduction_drops_it() {
    let (mut env, nat, zero, _) = numbers();
    let (constant, junk) = (env.lam(nat, zero), env.app(zero, zero));
    let term = env.app(constant, junk);
    assert_eq!(env.normalise(term), Ok(zero));
    assert!(env.theorem(nat, term).is_err());
}

#[test]
fn an_assumption_is_no_proof_even_once_its_type_is_cached() {
    let mut env = Env::new();
    let absurd = env.declare(Env::PROP).unwrap();
    let (assumed, loose) = (env.local(0, absurd), env.bound(0));
    assert_eq!(env.infer(assumed), Ok(absurd));
    assert_eq!(env.theorem(absurd, assumed).unwrap_err(), Error::NotClosed);
    assert_eq!(env.theorem(absurd, loose).unwrap_err(), Error::NotClosed);
}

#[test]
fn substitution_does_not_capture() {
    let (mut env, nat, ..) = numbers();
    let (x, y) = (env.local(0, nat), env.local(1, nat));
    let drop_y = env.lambda(y, x);
    let first = env.lambda(x, drop_y);
    let applied = env.app(first, y);
    let under_y = env.lambda(y, applied);
    assert_eq!(env.normalise(under_y), Ok(first));
}

#[test]
fn definitions_unfold_and_theorems_do_not() {
    let (mut env, nat, zero, _) = numbers();
    let defined = env.define(nat, zero).unwrap();
    let theorem = env.theorem(nat, zero).unwrap();
    let cited = env.admit(theorem).unwrap();
    assert_eq!(env.def_eq(defined, zero), Ok(true));
    assert_eq!(env.def_eq(cited, zero), Ok(false));
}

#[test]
fn a_theorem_of_a_clone_is_checked_again() {
    let mut env = Env::new();
    let absurd = env.declare(Env::PROP).unwrap();
    let mut clone = env.clone();
    let axiom = clone.declare(absurd).unwrap();
    let theorem = clone.theorem(absurd, axiom).unwrap();
    env.declare(Env::PROP).unwrap();
    assert!(env.admit(theorem).is_err());
}

#[test]
fn reflexivity_proves_only_reflexive_equations() {
    let (mut env, nat, zero, next) = numbers();
    let equality = env.declare_equality().unwrap();
    let one = env.app(next, zero);
    let proof = env.apps(equality.refl, &[nat, zero]);
    let [same, different] = [zero, one].map(|side| env.apps(equality.eq, &[nat, zero, side]));
    assert!(env.theorem(same, proof).is_ok());
    assert!(env.theorem(different, proof).is_err());
}

#[test]
fn a_normal_form_too_large_to_hold_is_refused() {
    let (mut env, nat, zero, _) = numbers();
    let unary = env.pi(nat, nat);
    let binary = env.pi(nat, unary);
    let plus = env.declare(binary).unwrap();
    let doubled = (0..40).fold(zero, |half, _| {
        let sum = env.apps(plus, &[half, half]);
        env.define(nat, sum).unwrap()
    });
    assert_eq!(env.normalise(doubled), Err(Error::Limit("term size")));
}
