//! Turning a body into branches: a split on a variable refines the patterns, and one on any other
//! term adds a guard.

use super::program::Branch;
use crate::read::smtlib::limits::Read;
use crate::read::smtlib::problem::{Binder, Head, Kind, Problem, Symbol, Term};

/// What is left of a body after so many guards becomes a function of its own.
const MAX_GUARDS: usize = 32;
/// The branches that default arms may add, by standing for many constructors.
const ROOM_FOR_DEFAULTS: usize = 1_000;
/// Splitting inside terms may triple the branches, and add so many.
const ROOM_FOR_INNER_SPLITS: usize = 48;

/// Where to split. Each way can give exponentially more branches than the one before.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    /// On the cases at the top, with a call in place of each default arm.
    Sparing,
    Top,
    Everywhere,
}

struct Splitter<'p> {
    problem: &'p mut Problem,
    function: Symbol,
    reach: Reach,
}

/// A term to split on, and the term that asks for it.
type Split = (Term, Term);

/// Branches that together say that `function`, at `patterns`, is `body`.
pub fn branches(
    problem: &mut Problem,
    function: Symbol,
    patterns: Vec<Term>,
    body: &Term,
) -> Read<Vec<Branch>> {
    problem.visit(body)?;
    let whole = Branch { patterns, guards: Vec::new(), result: problem.without_binders(body)? };
    let mut split = |reach, room| Splitter { problem, function, reach }.leaves(&whole, room);
    let leaves = match split(Reach::Top, ROOM_FOR_DEFAULTS + body.size)? {
        Some(top) => {
            split(Reach::Everywhere, ROOM_FOR_INNER_SPLITS + 3 * top.len())?.unwrap_or(top)
        }
        None => split(Reach::Sparing, usize::MAX)?.expect("the room is unbounded"),
    };
    let stated = leaves.into_iter().filter(|leaf| leaf.result.head != Head::Missing);
    stated.map(|leaf| saturated(problem, leaf)).collect()
}

/// A branch whose result is a function takes that one's arguments too.
fn saturated(problem: &mut Problem, mut branch: Branch) -> Read<Branch> {
    branch.result = problem.without_cases(&branch.result)?;
    while let Some((input, output)) = problem.sorts.as_arrow(branch.result.sort) {
        let argument = Term::from(problem.variable_of(input));
        branch.patterns.push(argument.clone());
        branch.result = Term::new(Head::Apply, vec![branch.result, argument], output);
    }
    Ok(branch)
}

impl Splitter<'_> {
    /// `None` if there are more than `room`.
    fn leaves(&mut self, whole: &Branch, room: usize) -> Read<Option<Vec<Branch>>> {
        let (mut pending, mut leaves) = (vec![whole.clone()], Vec::new());
        while let Some(mut branch) = pending.pop() {
            if leaves.len() + pending.len() >= room {
                return Ok(None);
            }
            branch.result = self.problem.reduce(&branch.result, &branch.guards)?;
            self.problem.spend(branch.guards.len())?;
            match self.choose(&mut branch)? {
                Some(split) => pending.extend(self.split(&branch, split)?.into_iter().rev()),
                None => leaves.push(branch),
            }
        }
        Ok(Some(leaves))
    }

    fn choose(&mut self, branch: &mut Branch) -> Read<Option<Split>> {
        let body = branch.result.clone();
        // Equal terms share a name, and two functions must not come to share an unknown value.
        if branch.guards.len() >= MAX_GUARDS && !body.any(&mut |term| term.head == Head::Missing) {
            if body.head == Head::Case {
                branch.result = self.problem.lift(&body, "rest")?;
            }
            return Ok(None);
        }
        if self.reach == Reach::Everywhere {
            return Ok(self.inner_split(&body, false, &branch.patterns));
        }
        if body.head != Head::Case {
            return Ok(None);
        }
        let examined = self.problem.without_cases(&body.parts[0])?;
        branch.result = body.examining(examined.clone());
        if self.reach == Reach::Top {
            return Ok(Some((self.tested(&examined).unwrap_or(examined), body)));
        }
        branch.result = branch.result.try_map(|part| match part.bound_by(Binder::Otherwise) {
            Some((_, default)) if default.size > 1 => {
                Ok(part.with_parts(vec![self.problem.lift(default, "otherwise")?]))
            }
            _ => Ok(part.clone()),
        })?;
        Ok(Some((examined, body)))
    }

    /// The term whose constructor decides `test`.
    fn tested(&self, test: &Term) -> Option<Term> {
        let is_bare = |term: &Term| self.problem.constructor(term).is_some() && term.size == 1;
        match (self.problem.kind(test)?, &test.parts[..]) {
            (Kind::Tester { .. }, [term]) => Some(term.clone()),
            (Kind::Same, [term, other] | [other, term]) if is_bare(other) => Some(term.clone()),
            _ => None,
        }
    }

    /// The first split that evaluating `term` from left to right would make.
    fn inner_split(&self, term: &Term, is_condition: bool, patterns: &[Term]) -> Option<Split> {
        let within = |part: &Term, is_condition| self.inner_split(part, is_condition, patterns);
        let on = |examined: &Term| Some((examined.clone(), term.clone()));
        let first = term.parts.first()?;
        match term.head {
            Head::Case => return within(first, true).or_else(|| on(first)),
            Head::Call(Symbol::NOT) => return within(first, is_condition),
            Head::Call(Symbol::AND | Symbol::OR | Symbol::IMPLIES) => {
                return match self.needs_guard(&term.parts[1], patterns) {
                    true => within(first, true).or_else(|| on(first.unsigned().0)),
                    false => term.parts.iter().find_map(|part| within(part, is_condition)),
                };
            }
            _ => {}
        }
        term.parts.iter().find_map(|part| within(part, false)).or_else(|| {
            let is_record = self.problem.sorts.constructors(first.sort).len() == 1;
            match self.problem.kind(term)? {
                Kind::Selector { .. } if is_record && first.variable().is_some() => on(first),
                Kind::Same if !is_condition => None,
                _ => on(&self.tested(term)?),
            }
        })
    }

    /// Whether `term` has a recursive call that no smaller argument justifies.
    fn needs_guard(&self, term: &Term, patterns: &[Term]) -> bool {
        let own = self.problem.symbols.kind(self.function);
        let is_in_group = |symbol| {
            matches!(own, Kind::Defined { group: Some(_) })
                && self.problem.symbols.kind(symbol) == own
        };
        let is_smaller = |argument: &Term| {
            (argument.variable().is_some() && !patterns.contains(argument))
                || patterns.iter().any(|pattern| pattern.has_inside(argument))
        };
        term.any(&mut |call| {
            call.symbol().is_some_and(|symbol| symbol == self.function || is_in_group(symbol))
                && !call.parts.iter().any(is_smaller)
        })
    }

    fn split(&mut self, branch: &Branch, (examined, cause): Split) -> Read<Vec<Branch>> {
        let mut children = Vec::new();
        let has_arms = cause.head == Head::Case && cause.parts[0].sort == examined.sort;
        for constructor in self.problem.constructors(examined.sort) {
            let fields = match has_arms.then(|| cause.arm(constructor).0) {
                Some(named @ [_, ..]) => self.problem.copies(named),
                _ => self.problem.inputs(constructor),
            };
            let (pattern, mut child) = (self.problem.call_on(constructor, &fields), branch.clone());
            match examined.variable() {
                Some(variable) => {
                    child.result = branch.result.narrowed(&examined, constructor);
                    let values = [(variable, pattern)].into_iter().collect();
                    child = child.map(|term| term.substitute(&values));
                    child.terms().try_for_each(|term| self.problem.visit(term))?;
                }
                None => child.guards.push((examined.clone(), pattern)),
            }
            children.push(child);
        }
        Ok(children)
    }
}
