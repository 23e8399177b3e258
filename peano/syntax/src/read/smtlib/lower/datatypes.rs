//! The sorts that a program needs, and whether its datatypes can exist.

use rustc_hash::{FxHashMap, FxHashSet};

use super::components::components;
use super::program::{Datatype, Program};
use crate::read::smtlib::limits::{MAX_CONSTRUCTORS, MAX_SORT_SIZE, Read};
use crate::read::smtlib::problem::{Problem, Sort};
use crate::text::Fault;

/// What an instance of a constructor costs, beside its fields.
const CONSTRUCTOR_WORK: usize = 20;

/// Adds `needed` to the program, with all the sorts that those are made of.
pub fn add_sorts(problem: &mut Problem, program: &mut Program, mut needed: Vec<Sort>) -> Read<()> {
    let (mut seen, mut datatypes) = (FxHashSet::default(), FxHashMap::default());
    while let Some(sort) = needed.pop() {
        if !seen.insert(sort) || sort == Sort::BOOL || sort == Sort::INT {
        } else if let Some((input, output)) = problem.sorts.as_arrow(sort) {
            needed.extend([input, output]);
        } else if problem.sorts.is_opaque(sort) {
            program.opaque.push(sort);
        } else {
            let datatype = datatype(problem, sort)?;
            needed.extend(fields(problem, &datatype));
            datatypes.insert(sort, datatype);
        }
    }
    program.has_integers = seen.contains(&Sort::INT);
    program.has_booleans = seen.contains(&Sort::BOOL) || program.has_integers;
    let place = |&sort: &Sort| (problem.sorts.family_index(sort), sort);
    program.opaque.sort_by_key(place);
    let mut sorts: Vec<_> = datatypes.keys().copied().collect();
    sorts.sort_by_key(place);
    let parts =
        |sort| fields(problem, &datatypes[&sort]).flat_map(|own| leaves(problem, own)).collect();
    for group in components(&sorts, parts) {
        let group: Vec<_> = group.iter().filter_map(|sort| datatypes.remove(sort)).collect();
        check(problem, &group)?;
        program.datatypes.push(group);
    }
    Ok(())
}

fn datatype(problem: &mut Problem, sort: Sort) -> Read<Datatype> {
    let family = problem.sorts.family(sort);
    problem.subject = (family.name.clone(), family.at);
    if problem.sorts.constructors(sort).len() > MAX_CONSTRUCTORS {
        let cause = format!("has more constructors than the limit of {MAX_CONSTRUCTORS}");
        return Err(refusal(problem, sort, &cause));
    }
    if problem.sorts.size(sort) > MAX_SORT_SIZE {
        let cause = format!("is needed at a sort larger than the limit of {MAX_SORT_SIZE} symbols");
        return Err(refusal(problem, sort, &cause));
    }
    // A datatype's constructors are followed by the selectors and the tester of each.
    let (mut next, mut constructors) = (problem.sorts.constructors(sort).end, Vec::new());
    let arguments = problem.sorts.arguments(sort).to_vec();
    for constructor in problem.constructors(sort) {
        let count = problem.symbols[constructor].inputs.len();
        problem.spend(CONSTRUCTOR_WORK * (1 + count))?;
        let selectors =
            (next..next + count).map(|index| problem.instance(index, arguments.clone()));
        constructors.push((constructor, selectors.collect()));
        next += count + 1;
    }
    Ok(Datatype { sort, constructors })
}

fn fields<'p>(problem: &'p Problem, datatype: &'p Datatype) -> impl Iterator<Item = Sort> + 'p {
    datatype.constructors.iter().flat_map(|&(own, _)| problem.symbols[own].inputs.iter().copied())
}

/// The sorts that the arrows of `sort` connect. The last is its result.
fn leaves(problem: &Problem, sort: Sort) -> Vec<Sort> {
    match problem.sorts.as_arrow(sort) {
        Some((input, output)) => [leaves(problem, input), leaves(problem, output)].concat(),
        None => vec![sort],
    }
}

fn check(problem: &mut Problem, group: &[Datatype]) -> Read<()> {
    let mut empty: FxHashSet<_> = group.iter().map(|datatype| datatype.sort).collect();
    for datatype in group {
        let is_negative =
            |field| leaves(problem, field).iter().rev().skip(1).any(|own| empty.contains(own));
        if fields(problem, datatype).any(is_negative) {
            let cause = "is not strictly positive: one of its fields is a function that takes it";
            return Err(refusal(problem, datatype.sort, cause));
        }
    }
    while let Some(first) = group.iter().find(|datatype| empty.contains(&datatype.sort)) {
        let before = empty.len();
        for datatype in group.iter().rev() {
            problem.spend(1 + fields(problem, datatype).count())?;
            let has_value = |&field: &Sort| {
                leaves(problem, field).last().is_none_or(|own| !empty.contains(own))
            };
            if datatype
                .constructors
                .iter()
                .any(|&(own, _)| problem.symbols[own].inputs.iter().all(has_value))
            {
                empty.remove(&datatype.sort);
            }
        }
        if empty.len() == before {
            let cause =
                "is empty: each of its constructors needs a value that cannot be built first";
            return Err(refusal(problem, first.sort, cause));
        }
    }
    Ok(())
}

fn refusal(problem: &Problem, sort: Sort, cause: &str) -> Fault {
    let family = problem.sorts.family(sort);
    Fault::new(family.at, format!("the datatype `{}` {cause}", family.name))
}
