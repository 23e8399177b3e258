//! What a theory assumes, as canonical text.

use peano_kernel::Env;

use super::printer::Printer;
use crate::signature::{Declaration, Role, Signature};

impl Signature {
    /// The constants, definitions and axioms as text, without comments, theorems or the names of
    /// bound variables. Files that give the same list state the same theory.
    pub fn assumptions(&self, env: &mut Env) -> Vec<String> {
        let stated =
            self.declarations().iter().filter(|d| matches!(d.role, Role::Assumed | Role::Defined));
        let write = |declaration: &Declaration| {
            let value = env.normalise(declaration.constant).unwrap_or(declaration.constant);
            let mut printer = Printer::new(env, self);
            let is_equality = self.equality().is_some_and(|e| e.eq == declaration.constant);
            let ty = if is_equality { declaration.written.ty } else { declaration.ty };
            let head = format!("{} : {}", declaration.name, printer.show(ty));
            if declaration.role == Role::Defined {
                format!("{head} = {}", printer.show(value))
            } else {
                head
            }
        };
        stated.map(write).collect()
    }
}
