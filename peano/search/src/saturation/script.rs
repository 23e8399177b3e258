//! Writing a chain as a Peano script.

use peano_kernel::{Env, Term};
use peano_syntax::{Equation, Printer, Signature, Terms};
use rustc_hash::FxHashMap;

use super::chain::{Chain, Link};
use super::fact::{Fact, Origin};
use super::read::is_hypothesis;
use super::symbols::Symbols;
use super::term::Cell;
use crate::proof::Line;

/// What a pair of unfolded sides says.
pub fn proposition(
    env: &mut Env,
    (signature, symbols): (&Signature, &Symbols),
    left: &[Cell],
    right: &[Cell],
) -> Option<Term> {
    let left = symbols.term(env, left)?;
    if right == [Cell::TRUE] {
        return Some(left);
    }
    let right = symbols.term(env, right)?;
    Some(Equation::between(env, left, right).term(env, signature.equality()?))
}

pub struct Writer<'a> {
    pub env: &'a mut Env,
    pub signature: &'a Signature,
    pub symbols: &'a Symbols,
    /// The lemma that stands for each derived fact which the chain cites.
    pub lemmas: &'a FxHashMap<*const Fact, Term>,
    /// The statement's inputs, as they are introduced.
    pub names: Vec<(Term, String)>,
}

impl Writer<'_> {
    pub fn script(mut self, inputs: &[Term], chain: &Chain) -> Option<Vec<Line>> {
        let mut lines = Vec::new();
        for &input in inputs {
            let is_hypothesis = is_hypothesis(self.env, input);
            let mut printer = self.printer();
            let ty = printer.show(self.env.type_of_local(input));
            let name = match is_hypothesis {
                true => printer.name_numbered(input, "h"),
                false => printer.name_variable(input),
            };
            lines.push(Line::Text(format!("intro {name} : {ty}.")));
            self.names.push((input, name));
        }
        lines.extend(self.block(chain)?);
        // An empty script is valid, but readers take an empty proof for none.
        if lines.is_empty() {
            let goal = self.claim(&chain.start, chain.end())?;
            lines.push(Line::Text(format!("show {goal} by eq_refl.")));
        }
        Some(lines)
    }

    /// Rewrites the left side up to the link that closes the goal, and the right side back to it.
    fn block(&mut self, chain: &Chain) -> Option<Vec<Line>> {
        let (links, mut lines) = (&chain.links, Vec::new());
        if chain.is_known() {
            return Some(lines);
        }
        let closes = |link: &Link| link.at == 0 && link.is_forwards;
        let last = links.iter().position(Link::has_subgoals).or(links.iter().rposition(closes));
        for link in &links[..last.unwrap_or(links.len())] {
            lines.push(self.suffices(&link.to, chain.end(), link)?);
        }
        let Some(last) = last else { return Some(lines) };
        let (link, left) = (&links[last], chain.term(last));
        for later in (last + 1..links.len()).rev() {
            lines.push(self.suffices(left, chain.term(later), &links[later])?);
        }
        let rule = self.rule(link)?;
        if !link.has_subgoals() {
            lines.push(Line::Text(format!("show {} by {rule}.", self.claim(left, &link.to)?)));
            return Some(lines);
        }
        let mut applied = vec![Line::Text(format!("apply {rule}."))];
        for condition in link.conditions.iter().filter(|it| !it.is_known()) {
            let proof = self.block(condition)?;
            applied.extend(self.subgoal(&condition.start, condition.end(), proof)?);
        }
        if link.is_forwards {
            lines.extend(applied);
        } else {
            lines.push(Line::Text("apply eq_symm.".to_owned()));
            lines.extend(self.subgoal(&link.to, left, applied)?);
        }
        Some(lines)
    }

    fn suffices(&mut self, left: &[Cell], right: &[Cell], link: &Link) -> Option<Line> {
        Some(Line::Text(format!("suffices {} by {}.", self.claim(left, right)?, self.rule(link)?)))
    }

    fn subgoal(&mut self, left: &[Cell], right: &[Cell], proof: Vec<Line>) -> Option<[Line; 3]> {
        let opening = Line::Text(format!("goal {} {{", self.claim(left, right)?));
        Some([opening, Line::Block(proof), Line::Text("}".to_owned())])
    }

    fn rule(&self, link: &Link) -> Option<String> {
        let proof = match link.by.origin {
            Origin::Rule(proof) => proof,
            _ => *self.lemmas.get(&std::sync::Arc::as_ptr(&link.by))?,
        };
        Some(self.printer().show(proof))
    }

    /// A variable that the statement lacks may be anything, and becomes some term of its type.
    fn claim(&mut self, left: &[Cell], right: &[Cell]) -> Option<String> {
        let claim = proposition(self.env, (self.signature, self.symbols), left, right)?;
        let (inputs, mut locals): (Vec<_>, _) =
            (self.names.iter().map(|it| it.0).collect(), vec![]);
        self.env.collect_locals(claim, &mut locals);
        let mut values = Vec::new();
        for stray in locals.into_iter().filter(|local| !inputs.contains(local)) {
            let ty = self.env.type_of_local(stray);
            values.push((stray, self.symbols.inhabitant(self.env, &inputs, ty)?));
        }
        let claim = self.env.substitute(claim, &values);
        Some(self.printer().show(claim))
    }

    fn printer(&self) -> Printer<'_> {
        Printer::new(self.env, self.signature).with_locals(self.names.iter().cloned())
    }
}
