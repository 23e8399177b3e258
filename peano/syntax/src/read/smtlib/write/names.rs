//! One Peano name for each sort and symbol: the script's own where it can be.

use rustc_hash::{FxHashMap, FxHashSet};

use super::spelling::{Taken, legal};
use crate::read::smtlib::lower::Program;
use crate::read::smtlib::problem::{Kind, Problem, Sort, Symbol};

const RESERVED: &str = "type prop lambda if iff = eval eq_refl eq_symm rewrite";
const OF_BOOLEANS: &str = "bool true false";
const OF_INTEGERS: &str = "int 0 1 + * neg bit0 bit1 <= div mod";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Sort(Sort),
    /// The constant which shows that an opaque sort has a member.
    Witness(Sort),
    Symbol(Symbol),
    Premise(usize),
    Goal(usize),
}

/// A name that something would like. Those of a lower rank choose first.
struct Wish {
    rank: u8,
    named: Named,
    name: String,
}

pub fn names(problem: &Problem, program: &Program) -> FxHashMap<Named, String> {
    let mut wishes = wishes(problem, program);
    wishes.sort_by_key(|wish| wish.rank);
    let mut taken = Taken::default();
    let reserved = [
        (true, RESERVED),
        (program.has_booleans, OF_BOOLEANS),
        (program.has_integers, OF_INTEGERS),
    ];
    let reserved =
        reserved.iter().filter(|(is_used, _)| *is_used).flat_map(|(_, own)| own.split(' '));
    let mut stems: FxHashSet<String> = reserved.map(|name| taken.take(name)).collect();
    stems.extend(wishes.iter().map(|wish| wish.name.clone()));
    // A name that is free goes to its owner before any other is given a number.
    let mut names = FxHashMap::default();
    for may_change in [false, true] {
        for Wish { named, name, .. } in &wishes {
            let is_rule =
                may_be_rule(name, &stems) || (program.has_integers && name.starts_with("int_"));
            if !names.contains_key(named) && (may_change || !(is_rule || taken.has(name))) {
                let name = taken.take(&if is_rule {
                    legal(&name.replace('_', "-"))
                } else {
                    name.clone()
                });
                stems.insert(name.clone());
                names.insert(*named, name);
            }
        }
    }
    names
}

/// Whether the elaborator may give this name to a rule about one of `stems`.
fn may_be_rule(name: &str, stems: &FxHashSet<String>) -> bool {
    name.match_indices('_').take(64).any(|(at, _)| {
        let ending = name[at + 1..].trim_end_matches('\'');
        let is_number = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
        let is_ending = ["induction", "cases", "intro", "elim"].contains(&ending)
            || is_number(ending.trim_start_matches("injective_"))
            || ending.starts_with("not_");
        // The stem may have been given a number.
        let stem = &name[..at];
        let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        let spellings = [stem, unnumbered, unnumbered.trim_end_matches('v')];
        is_ending && spellings.iter().any(|own| stems.contains(*own))
    })
}

fn wishes(problem: &Problem, program: &Program) -> Vec<Wish> {
    let datatypes = program.datatypes.iter().flatten();
    let sorts: Vec<_> =
        program.opaque.iter().copied().chain(datatypes.clone().map(|own| own.sort)).collect();
    let mut symbols = program.free.clone();
    for (constructor, selectors) in datatypes.flat_map(|datatype| &datatype.constructors) {
        symbols.push(*constructor);
        symbols.extend(selectors.iter().filter(|selector| program.selectors.contains(selector)));
    }
    symbols.extend(program.groups.iter().flat_map(|group| &group.functions).map(|(own, _)| own));

    let families = counts(sorts.iter().map(|&sort| problem.sorts.family_index(sort)));
    let declarations = counts(symbols.iter().map(|&symbol| problem.symbols[symbol].declaration));
    // Several instances of one thing are told apart by their sorts.
    let instance = |named, name: &str, arguments: &[Sort], count: usize, is_own: bool| {
        let arguments = arguments.iter().filter(|_| count > 1).map(|&sort| spelt(problem, sort));
        let spelt =
            legal(&[name.to_owned()].into_iter().chain(arguments).collect::<Vec<_>>().join("_"));
        Wish { rank: if is_own { u8::from(spelt != name) } else { 2 }, named, name: spelt }
    };
    let mut wishes = Vec::new();
    for symbol in symbols {
        let (declaration, own) = (problem.symbols.declaration(symbol), &problem.symbols[symbol]);
        let is_own = !matches!(declaration.kind, Kind::Lifted | Kind::Same | Kind::Standard);
        let count = declarations[&own.declaration];
        wishes.push(instance(
            Named::Symbol(symbol),
            &declaration.name,
            &own.arguments,
            count,
            is_own,
        ));
    }
    for sort in sorts {
        let (name, count) =
            (&problem.sorts.family(sort).name, families[&problem.sorts.family_index(sort)]);
        let wish = instance(Named::Sort(sort), name, problem.sorts.arguments(sort), count, true);
        if problem.sorts.is_opaque(sort) {
            wishes.push(Wish {
                rank: 2,
                named: Named::Witness(sort),
                name: format!("some_{}", wish.name),
            });
        }
        wishes.push(wish);
    }
    let premises =
        program.premises.iter().zip((0..).map(Named::Premise)).map(|own| (own, "premise"));
    let goals = program.goals.iter().zip((0..).map(Named::Goal)).map(|own| (own, "goal"));
    for ((claim, named), role) in goals.chain(premises) {
        wishes.push(instance(
            named,
            claim.name.as_deref().unwrap_or(role),
            &[],
            1,
            claim.name.is_some(),
        ));
    }
    wishes
}

fn counts(keys: impl Iterator<Item = usize>) -> FxHashMap<usize, usize> {
    let mut counts = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

/// `(list Int)` as `list_int`.
fn spelt(problem: &Problem, sort: Sort) -> String {
    let name = match sort {
        Sort::BOOL => "bool",
        Sort::INT => "int",
        _ if problem.sorts.as_arrow(sort).is_some() => "fun",
        _ => &problem.sorts.family(sort).name,
    };
    let arguments = problem.sorts.arguments(sort).iter().map(|&sort| spelt(problem, sort));
    arguments.fold(name.to_owned(), |name, argument| format!("{name}_{argument}"))
}
