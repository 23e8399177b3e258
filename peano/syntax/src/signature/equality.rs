//! The names that equality brings.
//!
//! The kernel's equality holds on every sort. A file that declares `=` on one sort gets the same
//! constants, and only what `=` means in its text is narrowed.

use peano_kernel::{Env, Error, Term};

use super::declaration::{Role, Written};
use super::table::Signature;

impl Signature {
    /// Whether `(= a b)` may be written of members of `sort`, which is in normal form.
    pub fn has_equality_on(&self, sort: Term) -> bool {
        self.equality.is_some() && self.equality_sort.is_none_or(|only| only == sort)
    }

    /// The sort that `=` was declared on, if not on all.
    pub(crate) fn equality_sort(&self) -> Option<Term> {
        self.equality_sort
    }

    /// Declares `=` on every sort for a file that needs it and has not.
    pub(crate) fn imply_equality(&mut self, env: &mut Env) -> Result<(), Error> {
        self.is_equality_implied = true;
        self.add_equality(env, None)
    }

    /// Whether `= : ty.` only says what was implied, as a file that is imported later may.
    pub(crate) fn restates_equality(&self, env: &mut Env, ty: Term) -> bool {
        self.is_equality_implied && self.equality.is_some_and(|e| env.check(e.eq, ty).is_ok())
    }

    pub(crate) fn add_equality(&mut self, env: &mut Env, sort: Option<Term>) -> Result<(), Error> {
        let equality = env.declare_equality()?;
        let meaning = env.apps(equality.eq, sort.as_slice());
        let written = Written { ty: env.infer(meaning)?, value: None, parameters: Vec::new() };
        self.add(env, "=", equality.eq, Role::Assumed, written)?;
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
        (self.equality, self.equality_sort) = (Some(equality), sort);
        Ok(())
    }
}
