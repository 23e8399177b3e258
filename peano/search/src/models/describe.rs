//! A counterexample as a person reads it.

use peano_kernel::Env;
use peano_syntax::Printer;

use super::Models;
use super::language::{Kind, KindId};
use super::model::Model;
use crate::calculus::Calculus;
use crate::claim::Claim;

impl Models {
    /// The values of the claim's variables, then the model with one line for each sort and symbol.
    pub(crate) fn describe(
        &self,
        calculus: &Calculus,
        env: &Env,
        claim: &Claim,
        number: usize,
        values: &[u32],
    ) -> String {
        let (model, language) = (&self.found[number], &self.language);
        let (mut printer, variables) =
            (Printer::new(env, &calculus.signature), claim.variables(env));
        let mut by_binder: Vec<_> = variables.iter().zip(values).collect();
        by_binder.sort_by_key(|&(&local, _)| env.locals(local));
        let assigned = by_binder.into_iter().map(|(&local, &value)| {
            let kind = language.kinds.iter().position(|kind| kind.1 == env.type_of_local(local));
            format!(
                "{} = {}",
                printer.name_variable(local),
                self.element(model, kind.unwrap_or(0), value)
            )
        });
        let assigned = assigned.collect::<Vec<_>>().join(", ");
        let condition = if assigned.is_empty() { assigned } else { format!(" for {assigned}") };
        let mut lines = vec![format!("{} is false{condition}", printer.show(claim.goal))];
        lines.extend(
            claim.hypotheses.iter().map(|&fact| format!("though {} holds", printer.show(fact))),
        );
        lines.push("in this model of the premises:".to_owned());

        for (kind, (_, _, name)) in
            language.kinds.iter().enumerate().filter(|(_, k)| k.0 == Kind::Sort)
        {
            let elements: Vec<_> =
                (0..model.sizes[kind]).map(|element| element.to_string()).collect();
            lines.push(format!("  {name} = {{{}}}", elements.join(", ")));
        }
        for (number, symbol) in language.symbols.iter().enumerate() {
            let cells = model.rows(number).zip(&model.cells[model.tables[number].0..]);
            let entries = cells.map(|(row, &value)| {
                let arguments =
                    symbol.inputs.iter().zip(row).map(|(&k, a)| self.element(model, k, a));
                let (arguments, name) = (arguments.collect::<Vec<_>>().join(" "), &symbol.name);
                let value = self.element(model, symbol.result, value as u32);
                if arguments.is_empty() {
                    format!("{name} = {value}")
                } else {
                    format!("({name} {arguments}) = {value}")
                }
            });
            let per_line = model.tables[number].1.last().map_or(1, |&size| size as usize);
            let entries: Vec<_> = entries.collect();
            lines.extend(entries.chunks(per_line).map(|row| format!("  {}", row.join("  "))));
        }
        lines.join("\n")
    }

    /// A function is written as the list of its values.
    fn element(&self, model: &Model, kind: KindId, value: u32) -> String {
        match self.language.kinds[kind].0 {
            Kind::Truth => (if value == 1 { "True" } else { "False" }).to_owned(),
            Kind::Sort => value.to_string(),
            Kind::Function(from, to) => {
                let base = model.sizes[to];
                let values = (0..model.sizes[from])
                    .map(|at| self.element(model, to, value / base.pow(at) % base));
                format!("<{}>", values.collect::<Vec<_>>().join(", "))
            }
        }
    }
}
