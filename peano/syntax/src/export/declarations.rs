//! A theory's declarations in the target's syntax.

use peano_kernel::{Env, Node};
use rustc_hash::FxHashSet;

use super::names::Names;
use super::target::Target;
use super::terms::Translator;
use crate::signature::{Declaration, Role, Signature};
use crate::tactic::Terms;
use crate::theory::Theory;

/// One declaration in the target's syntax.
pub struct Exported {
    pub original: String,
    pub name: String,
    pub role: Role,
    /// Its type is a proposition.
    pub is_proof: bool,
    pub ty: String,
    /// The value of a definition, or the proof of a theorem. An open goal is a theorem without one.
    pub value: Option<String>,
}

/// Everything that has no value is an assumption here, datatypes and their rules included.
pub fn export(Theory { mut env, signature, goals, .. }: Theory, target: Target) -> Vec<Exported> {
    let declarations = translated(&env, &signature);
    let open: Vec<_> = goals.iter().filter(|goal| goal.is_open).collect();
    let wanted = declarations.iter().map(|d| &*d.name).chain(open.iter().map(|goal| &*goal.name));
    let mut globals = Names::new(target);
    let mut names = globals.assign(&wanted.collect::<Vec<_>>());
    let goal_names = names.split_off(declarations.len());
    let named = declarations.iter().map(|d| d.constant).zip(names.iter().cloned());
    let mut translator = Translator::new(&mut env, &signature, &globals, named.collect());
    let exported = declarations.into_iter().zip(names).map(|(declaration, name)| Exported {
        original: declaration.name.clone(),
        name,
        role: declaration.role,
        is_proof: declaration.is_proof,
        ty: translator.show(declaration.written.ty),
        value: declaration.written.value.map(|value| translator.show(value)),
    });
    let mut exported: Vec<_> = exported.collect();
    exported.extend(open.into_iter().zip(goal_names).map(|(goal, name)| Exported {
        original: goal.name.clone(),
        name,
        role: Role::Proved,
        is_proof: true,
        ty: translator.show(goal.statement),
        value: None,
    }));
    exported
}

/// All but equality and its rules, which become the target's own, and those theorems of `integers`
/// that no proof uses.
pub fn translated<'a>(env: &Env, signature: &'a Signature) -> Vec<&'a Declaration> {
    let is_equality = |d: &Declaration| signature.equality().is_some_and(|e| e.eq == d.constant);
    let own = signature.program().integers().map_or(0..0, |it| it.declarations.clone());
    let (mut kept, mut used) = (Vec::new(), FxHashSet::default());
    for (place, declared) in signature.declarations().iter().enumerate().rev() {
        let is_spare = declared.role == Role::Proved
            && own.contains(&place)
            && !used.contains(&declared.constant);
        if is_spare || declared.role == Role::BuiltIn || is_equality(declared) {
            continue;
        }
        if let Some(value) = declared.written.value.filter(|_| !own.is_empty()) {
            env.any_part(value, |part| {
                used.extend(matches!(env.node(part), Node::Const(_)).then_some(part));
                false
            });
        }
        kept.push(declared);
    }
    kept.reverse();
    kept
}
