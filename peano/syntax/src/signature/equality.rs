//! The names that equality brings.

use peano_kernel::{Env, Error};

use super::declaration::Role;
use super::table::Signature;

impl Signature {
    pub(crate) fn add_equality(&mut self, env: &mut Env) -> Result<(), Error> {
        let equality = env.declare_equality()?;
        self.add_unwritten(env, "=", equality.eq, Role::Assumed)?;
        // Terms are compared in normal form, so `eval` is reflexivity under another name.
        let rules = [
            ("eval", equality.refl),
            ("eq_refl", equality.refl),
            ("eq_symm", equality.symm),
            ("rewrite", equality.subst),
        ];
        for (name, constant) in rules {
            if self.get(name).is_none() {
                self.add_unwritten(env, name, constant, Role::BuiltIn)?;
            }
        }
        self.equality = Some(equality);
        Ok(())
    }
}
