//! A counterexample as a person reads it.

use peano_kernel::Env;
use peano_syntax::Printer;

use super::language::{Domain, DomainId, Language};
use super::model::FiniteModel;
use crate::theory::{Calculus, Claim};

/// The values of the claim's variables, then the model with one line for each sort and symbol.
pub fn describe(
    calculus: &Calculus,
    env: &Env,
    claim: &Claim,
    (language, model): (&Language, &FiniteModel),
    values: &[u32],
) -> String {
    let (mut printer, variables) = (Printer::new(env, &calculus.signature), claim.variables(env));
    let mut by_binder: Vec<_> = variables.iter().zip(values).collect();
    by_binder.sort_by_key(|&(&local, _)| env.locals(local));
    let assigned = by_binder.into_iter().map(|(&local, &value)| {
        let domain =
            language.domains.iter().position(|domain| domain.1 == env.type_of_local(local));
        format!(
            "{} = {}",
            printer.name_variable(local),
            element(language, model, domain.unwrap_or(0), value)
        )
    });
    let assigned = assigned.collect::<Vec<_>>().join(", ");
    let condition = if assigned.is_empty() { assigned } else { format!(" for {assigned}") };
    let mut lines = vec![format!("{} is false{condition}", printer.show(claim.goal))];
    lines.extend(
        claim.hypotheses.iter().map(|&fact| format!("though {} holds", printer.show(fact))),
    );
    lines.push("in this model of the premises:".to_owned());

    for (domain, (_, _, name)) in
        language.domains.iter().enumerate().filter(|(_, k)| k.0 == Domain::Sort)
    {
        let elements: Vec<_> =
            (0..model.sizes[domain]).map(|element| element.to_string()).collect();
        lines.push(format!("  {name} = {{{}}}", elements.join(", ")));
    }
    for (number, symbol) in language.symbols.iter().enumerate() {
        let cells = model.rows(number).zip(&model.cells[model.tables[number].0..]);
        let entries = cells.map(|(row, &value)| {
            let arguments =
                symbol.inputs.iter().zip(row).map(|(&k, a)| element(language, model, k, a));
            let (arguments, name) = (arguments.collect::<Vec<_>>().join(" "), &symbol.name);
            let value = element(language, model, symbol.result, value as u32);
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
fn element(language: &Language, model: &FiniteModel, domain: DomainId, value: u32) -> String {
    match language.domains[domain].0 {
        Domain::Truth => (if value == 1 { "True" } else { "False" }).to_owned(),
        Domain::Sort => value.to_string(),
        Domain::Function(from, to) => {
            let base = model.sizes[to];
            let values = (0..model.sizes[from])
                .map(|at| element(language, model, to, value / base.pow(at) % base));
            format!("<{}>", values.collect::<Vec<_>>().join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::fixture::State;

    #[test]
    fn a_counterexample_gives_the_variables_and_the_tables() {
        let theory = "t : type. c : t. p : [t -> prop]. pc : (p c).";
        let mut state = State::new(theory, "[('a : t) -> (p c) -> (p 'a)]");
        let testers = state.engine.testers.clone();
        let (_, env, claim) = state.parts();
        let expected = "(p a) is false for a = 1\nthough (p c) holds\nin this model of the premises:\n  \
            t = {0, 1}\n  c = 0\n  (p 0) = True  (p 1) = False";
        assert_eq!(testers.counterexample(env, (&claim, &[])).unwrap(), expected);
    }
}
