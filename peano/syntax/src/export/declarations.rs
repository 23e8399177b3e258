//! A theory's declarations in the target's syntax.

use super::names::Names;
use super::target::Target;
use super::terms::Translator;
use crate::signature::Role;
use crate::theory::Theory;

/// One declaration in the target's syntax.
pub struct Exported {
    pub original: String,
    pub name: String,
    pub role: Role,
    /// Its type is a proposition.
    pub is_proof: bool,
    pub ty: String,
    /// The value of a definition, or the proof of a theorem.
    pub value: Option<String>,
}

/// All but equality and its rules, which become the target's own.
pub fn export(Theory { mut env, signature, .. }: Theory, target: Target) -> Vec<Exported> {
    let equality = signature.equality().copied();
    let declarations: Vec<_> = (signature.declarations().iter())
        .filter(|d| d.role != Role::BuiltIn && equality.is_none_or(|e| e.eq != d.constant))
        .collect();
    let mut globals = Names::new(target);
    let names = globals.assign(&declarations.iter().map(|d| &*d.name).collect::<Vec<_>>());
    let mut translator = Translator {
        env: &mut env,
        target,
        equality,
        globals: &globals,
        names: declarations.iter().map(|d| d.constant).zip(names.iter().cloned()).collect(),
        binders: Vec::new(),
        text: String::new(),
    };
    let exported = declarations.into_iter().zip(names).map(|(declaration, name)| Exported {
        original: declaration.name.clone(),
        name,
        role: declaration.role,
        is_proof: declaration.is_proof,
        ty: translator.show(declaration.written.ty),
        value: declaration.written.value.map(|value| translator.show(value)),
    });
    exported.collect()
}
