//! `integers.`: declaring what `integers.p` states, as the one theory that the tester computes in
//! and the export leaves to the prover.

use crate::ast::{Item, Name};
use crate::read::peano::Parser;
use crate::signature::Integers;
use crate::text::Fault;
use crate::theory::Theory;

const LAWS: &str = include_str!("integers.p");

impl Theory {
    pub(crate) fn declare_integers(&mut self, at: usize) -> Result<(), Fault> {
        let named = |theory: &Theory, name| theory.signature.get(name).map(|found| found.constant);
        let booleans = named(self, "bool").and_then(|sort| self.signature.program().datatype(sort));
        let values = booleans.iter().flat_map(|datatype| &datatype.constructors);
        let values: Vec<_> =
            values.map(|each| each.fields.is_empty().then_some(each.constant)).collect();
        let answers = match [named(self, "false"), named(self, "true")] {
            [Some(no), Some(yes)] if values == [Some(no), Some(yes)] => [no, yes],
            _ => {
                return Err(Fault::new(
                    at,
                    "`integers` needs `data bool { false. true. }` before it",
                ));
            }
        };
        self.all_or_none(&[Name { text: "int", at }], |theory, _| {
            let first = theory.signature.declarations().len();
            let mut parser = Parser::new(LAWS);
            while !parser.at_end() {
                let outcome = match parser.item() {
                    Ok(Item::Declare(declared)) => theory.declare(&declared),
                    Ok(Item::Theorem { name, proof }) => theory.prove(name, &proof),
                    _ => unreachable!("the laws are declarations and theorems"),
                };
                outcome.map_err(|fault| {
                    Fault::new(at, format!("for `integers`, {}", fault.message))
                })?;
            }
            let constant = |name| named(theory, name).expect("the laws declare it");
            let integers = Integers {
                declarations: first..theory.signature.declarations().len(),
                sort: constant("int"),
                zero: constant("0"),
                one: constant("1"),
                add: constant("+"),
                multiply: constant("*"),
                negate: constant("neg"),
                bits: [constant("bit0"), constant("bit1")],
                at_most: constant("<="),
                divide: constant("div"),
                modulo: constant("mod"),
                answers,
            };
            theory.signature.program_mut().set_integers(integers);
            Ok(())
        })
    }
}
