//! Monomorphisation: the instances of definitions and assertions that the problem needs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::{Scope, Template};
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Definition, FamilyKind, Kind, Sort, Symbol};

/// What an instance costs, beside its terms.
const INSTANCE_WORK: usize = 100;
/// Instances of assertions can call for ever larger ones, so those stop at sorts of this size.
const MAX_ASSERTED_SORT: usize = 8;

#[derive(Default)]
struct Needs {
    pending: Vec<Symbol>,
    reached: FxHashSet<Symbol>,
    /// The declarations that have an instance.
    instantiated: FxHashSet<usize>,
    /// By declaration, the polymorphic assertions that speak of it, each with that generic symbol.
    triggers: FxHashMap<usize, Vec<(usize, Symbol)>>,
    asserted: FxHashSet<(usize, Vec<Sort>)>,
    /// The sort at which to take what nothing gives an instance.
    any_sort: Option<Sort>,
}

impl<'a> Scope<'a> {
    pub fn instantiate(&mut self) -> Read<()> {
        let mut needs = Needs::default();
        self.problem.is_partial = !self.polymorphic_assertions.is_empty();
        for number in 0..self.polymorphic_assertions.len() {
            if let Some(symbol) = self.trigger(number) {
                let declaration = self.problem.symbols[symbol].declaration;
                needs.triggers.entry(declaration).or_default().push((number, symbol));
            }
        }
        for assertion in self.problem.assertions.iter().chain(&self.problem.goals) {
            needs.pending.extend(assertion.formula.symbols());
        }
        self.reach(&mut needs)?;
        self.keep_definitions(&mut needs)?;
        let asserted: FxHashSet<_> = needs.asserted.iter().map(|(number, _)| *number).collect();
        for number in (0..self.polymorphic_assertions.len()).filter(|n| !asserted.contains(n)) {
            let count = self.polymorphic_assertions[number].template.parameters.len();
            let sorts = vec![self.any_sort(&mut needs); count];
            self.assert_at(number, sorts, &mut needs)?;
            self.reach(&mut needs)?;
        }
        Ok(())
    }

    /// A definition that nothing uses stays: if it is recursive, it may contradict itself, and
    /// there may be laws to find about it. One that only abbreviates unused symbols goes with them.
    fn keep_definitions(&mut self, needs: &mut Needs) -> Read<()> {
        let mut defined: Vec<_> = self.templates.keys().copied().collect();
        defined.sort_unstable();
        let has_assertions = !(self.problem.assertions.is_empty() && self.problem.goals.is_empty());
        let mut dropped = FxHashSet::default();
        for &index in defined.iter().filter(|_| has_assertions) {
            let parameters = self.problem.symbols.declarations[index].parameters.clone();
            let generic = self.problem.instance(index, parameters);
            let symbols = &self.problem.symbols;
            let is_unused = |&symbol: &Symbol| match symbols.kind(symbol) {
                Kind::Declared => !needs.instantiated.contains(&symbols[symbol].declaration),
                _ => dropped.contains(&symbols[symbol].declaration),
            };
            if symbols.kind(generic) == (Kind::Defined { group: None })
                && self.problem.definitions[&generic].body.symbols().iter().any(is_unused)
            {
                dropped.insert(index);
            }
        }
        // Callers come first, since they say at which sorts the others are needed.
        for &index in defined.iter().rev().filter(|index| !dropped.contains(index)) {
            if !needs.instantiated.contains(&index) {
                let count = self.problem.symbols.declarations[index].parameters.len();
                let sorts = (0..count).map(|_| self.any_sort(needs)).collect();
                needs.pending.push(self.problem.instance(index, sorts));
                self.reach(needs)?;
            }
        }
        Ok(())
    }

    fn any_sort(&mut self, needs: &mut Needs) -> Sort {
        if self.compares_parameters {
            return Sort::INT;
        }
        let sorts = &mut self.problem.sorts;
        *needs.any_sort.get_or_insert_with(|| sorts.constant("item", 0, FamilyKind::Opaque))
    }

    /// The first function in an assertion whose instance fixes all its parameters, or else the
    /// first such constructor, selector or equality.
    fn trigger(&self, number: usize) -> Option<Symbol> {
        let (assertion, problem) = (&self.polymorphic_assertions[number], &self.problem);
        let fixes_all = |&symbol: &Symbol| {
            let arguments = &problem.symbols[symbol].arguments;
            let fixes = |own| arguments.iter().any(|&sort| problem.sorts.mentions(sort, own));
            assertion.template.parameters.iter().all(|&(_, parameter)| fixes(parameter))
        };
        let rank = |&symbol: &Symbol| match problem.symbols.kind(symbol) {
            Kind::Declared => 0,
            Kind::Defined { .. } => 1,
            _ => 2,
        };
        assertion.generic.symbols().into_iter().filter(fixes_all).min_by_key(rank)
    }

    fn reach(&mut self, needs: &mut Needs) -> Read<()> {
        while let Some(symbol) = needs.pending.pop() {
            if !needs.reached.insert(symbol) {
                continue;
            }
            let declaration = self.problem.symbols[symbol].declaration;
            needs.instantiated.insert(declaration);
            self.problem.turn_to(symbol);
            if !self.problem.definitions.contains_key(&symbol) {
                self.define_instance(symbol)?;
            }
            if let Some(Definition { body, .. }) = self.problem.definitions.get(&symbol).cloned() {
                self.problem.visit(&body)?;
                needs.pending.extend(body.symbols());
            }
            if let Kind::Defined { .. } = self.problem.symbols.kind(symbol) {
                self.problem.kept.push(symbol);
            }
            for (number, generic) in needs.triggers.get(&declaration).cloned().unwrap_or_default() {
                if let Some(sorts) = self.sorts_that_turn(number, generic, symbol) {
                    self.assert_at(number, sorts, needs)?;
                }
            }
        }
        Ok(())
    }

    /// The values of an assertion's parameters that turn `generic` into `symbol`.
    fn sorts_that_turn(&self, number: usize, generic: Symbol, symbol: Symbol) -> Option<Vec<Sort>> {
        let (sorts, symbols) = (&self.problem.sorts, &self.problem.symbols);
        let parameters = &self.polymorphic_assertions[number].template.parameters;
        let parameters: Vec<_> = parameters.iter().map(|&(_, sort)| sort).collect();
        let mut values = vec![None; parameters.len()];
        let mut pairs = symbols[generic].arguments.iter().zip(&symbols[symbol].arguments);
        pairs.all(|(&own, &sort)| sorts.bind(own, sort, &parameters, &mut values)).then_some(())?;
        let small =
            |value: Option<Sort>| value.filter(|&sort| sorts.size(sort) <= MAX_ASSERTED_SORT);
        values.into_iter().map(small).collect()
    }

    fn assert_at(&mut self, number: usize, sorts: Vec<Sort>, needs: &mut Needs) -> Read<()> {
        if needs.asserted.insert((number, sorts.clone())) {
            let template = self.polymorphic_assertions[number].template.clone();
            self.problem.subject = ("premise".to_owned(), template.body.at);
            self.reopen(&template, &sorts)?;
            let assertion = self.assertion(&template.body)?;
            needs.pending.extend(assertion.formula.symbols());
            self.problem.assertions.push(assertion);
        }
        Ok(())
    }

    fn define_instance(&mut self, symbol: Symbol) -> Read<()> {
        let instance = &self.problem.symbols[symbol];
        let Some(template) = self.templates.get(&instance.declaration).cloned() else {
            return Ok(());
        };
        let (arguments, inputs, output) =
            (instance.arguments.clone(), instance.inputs.clone(), instance.output);
        self.reopen(&template, &arguments)?;
        let named = template.variables.iter().zip(inputs);
        let variables: Vec<_> =
            named.map(|(name, sort)| self.problem.variable(name, sort)).collect();
        let read = |scope: &mut Self| scope.term_of(&template.body, output);
        let body = self.with_locals(&template.variables, variables.clone(), read)?;
        self.problem.definitions.insert(symbol, Definition { variables, body });
        Ok(())
    }

    /// Goes back to where a template stands, with these sorts for its parameters.
    fn reopen(&mut self, template: &Template<'a>, sorts: &[Sort]) -> Read<()> {
        let names = template.parameters.iter().map(|&(name, _)| name);
        self.parameters = names.zip(sorts.iter().copied()).collect();
        self.horizon = Some(template.horizon);
        self.problem.spend(INSTANCE_WORK)
    }
}
