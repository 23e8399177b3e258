//! A counterexample as a person reads it.

use peano_kernel::Env;
use peano_syntax::{Printer, Signature};

use super::code::{Choice, ConstructorId, INTEGER, SortId, TRUE, TRUTH, Ty};
use super::heap::{Address, Cell, Heap};
use super::sorts::Sorts;
use crate::oracle::tester::Named;

/// In bytes. A value that shares its parts can be far longer than the steps that made it.
const MAX_LENGTH: usize = 2000;

/// The values of the claim's variables, then what else was chosen, then what is assumed.
pub fn describe(
    signature: &Signature,
    env: &Env,
    (claim, names): Named,
    (sorts, heap): (&Sorts, &Heap),
) -> String {
    let mut printer = Printer::new(env, signature).with_locals(names.iter().cloned());
    let reader = Reader { signature, sorts, heap };
    let mut variables: Vec<_> = claim.variables(env).into_iter().zip(0..).collect();
    variables.sort_by_key(|&(local, _)| env.locals(local));
    let mut assigned = Vec::new();
    for (local, slot) in variables {
        let given = names.iter().find(|(named, _)| *named == local).map(|(_, name)| name.clone());
        let name = given.unwrap_or_else(|| printer.name_variable(local));
        reader.assign(&name, heap.at(0, slot), true, &mut assigned);
    }
    let condition = if assigned.is_empty() { "" } else { " for " };
    let mut lines =
        vec![format!("{} is false{condition}{}", printer.show(claim.goal), assigned.join(", "))];
    lines.extend(
        claim.hypotheses.iter().map(|&fact| format!("though {} holds", printer.show(fact))),
    );

    let mut chosen = Vec::new();
    for &(choice, value) in &heap.choices {
        match (choice, value) {
            (Choice::Symbol(constant), Some(value)) => {
                let is_division = signature
                    .program()
                    .integers()
                    .is_some_and(|it| [it.divide, it.modulo].contains(&constant));
                let first = chosen.len();
                reader.assign(&printer.show(constant), value, false, &mut chosen);
                for line in chosen[first..].iter_mut().filter(|_| is_division) {
                    *line = line.replacen(" = ", " 0 = ", 1);
                }
            }
            (Choice::SmallDomains, _) => {
                for sort in sorts.all().iter().filter(|sort| sort.is_opaque) {
                    let elements: Vec<_> =
                        sort.constructors.clone().map(|id| reader.name(id)).collect();
                    chosen.push(format!(
                        "{} = {{{}}}",
                        printer.show(sort.term),
                        elements.join(", ")
                    ));
                }
            }
            (Choice::Symbol(predicate), None)
                if signature.declaration_of(predicate).is_some_and(|it| it.ty != Env::TYPE) =>
            {
                chosen
                    .push(format!("{} holds only where its rules say so", printer.show(predicate)));
            }
            _ => {}
        }
    }
    lines.extend(
        (!chosen.is_empty())
            .then(|| "with these choices for what the theory leaves open:".to_owned()),
    );
    lines.extend(chosen.iter().map(|line| format!("  {line}")));
    let assumed: Vec<_> =
        signature.program().assumed().map(|it| printer.show(it.constant)).collect();
    if !assumed.is_empty() {
        lines.push(format!("provided that the assumed functions exist: {}", assumed.join(", ")));
    }
    lines.join("\n")
}

struct Reader<'a> {
    signature: &'a Signature,
    sorts: &'a Sorts,
    heap: &'a Heap<'a>,
}

/// A value in the heap, or the smallest of a type, which stands for a hole.
#[derive(Clone, Copy)]
enum Value {
    At(Address),
    Smallest(Ty),
}

impl Reader<'_> {
    /// A function gets one line for each argument at which it was needed.
    fn assign(&self, left: &str, value: Address, is_wanted: bool, lines: &mut Vec<String>) {
        let Cell::Hole(hole) = self.heap.get(value) else {
            return lines.push(format!("{left} = {}", self.show(Value::At(value), false)));
        };
        let first = lines.len();
        for entry in self.heap.entries.iter().filter(|entry| entry.function == value) {
            let applied = format!("{left} {}", self.show(Value::At(entry.key), true));
            self.assign(&applied, entry.value, true, lines);
        }
        if is_wanted && lines.len() == first || hole.ty.arity == 0 && !is_wanted {
            let blanks = " _".repeat(hole.ty.arity.into());
            lines.push(format!(
                "{left}{blanks} = {}",
                self.show(Value::Smallest(Ty::of(hole.ty.sort)), false)
            ));
        }
    }

    fn show(&self, value: Value, is_argument: bool) -> String {
        let mut text = String::new();
        self.write(value, is_argument, &mut text);
        if text.len() > MAX_LENGTH { text + " ..." } else { text }
    }

    fn write(&self, value: Value, is_argument: bool, text: &mut String) {
        if text.len() > MAX_LENGTH {
            return;
        }
        let Some((id, fields)) = self.parts(value) else {
            return text.push_str(&self.atom(value, is_argument));
        };
        if self.is_list(self.sorts.constructor(id).sort) {
            let (mut fields, mut separator) = (fields, "");
            text.push('[');
            while let (&[item, rest], true) = (&fields[..], text.len() <= MAX_LENGTH) {
                text.push_str(std::mem::replace(&mut separator, ", "));
                self.write(item, false, text);
                fields = self.parts(rest).map(|(_, fields)| fields).unwrap_or_default();
            }
            return text.push(']');
        }
        let has_brackets = is_argument && !fields.is_empty();
        text.extend(has_brackets.then_some('('));
        text.push_str(&self.name(id));
        for field in fields {
            text.push(' ');
            self.write(field, true, text);
        }
        text.extend(has_brackets.then_some(')'));
    }

    /// An integer, or a function within a value.
    fn atom(&self, value: Value, is_argument: bool) -> String {
        let address = match value {
            Value::At(address) => address,
            Value::Smallest(ty) => return if ty.arity == 0 { "0" } else { "_" }.to_owned(),
        };
        match self.heap.get(address) {
            Cell::Integer(value) if value < 0 && is_argument => format!("({value})"),
            Cell::Integer(value) => value.to_string(),
            Cell::Hole(hole) if hole.ty.arity == 0 => "0".to_owned(),
            Cell::Hole(_) if !self.heap.entries.iter().any(|entry| entry.key == address) => {
                let mut lines = Vec::new();
                self.assign("_", address, true, &mut lines);
                format!("{{{}}}", lines.join(", "))
            }
            _ => "_".to_owned(),
        }
    }

    fn parts(&self, value: Value) -> Option<(ConstructorId, Vec<Value>)> {
        match value {
            Value::At(address) => match self.heap.get(address) {
                Cell::Data(id, row) => {
                    let places = 0..self.sorts.constructor(id).fields.len() as u32;
                    Some((id, places.map(|place| Value::At(self.heap.at(row, place))).collect()))
                }
                Cell::Hole(hole) => self.parts(Value::Smallest(hole.ty)),
                _ => None,
            },
            Value::Smallest(ty) => {
                (ty.arity == 0 && ty.sort != INTEGER).then_some(())?;
                let id = self.sorts.sort(ty.sort).by_cost[0];
                let fields = self.sorts.constructor(id).fields.iter();
                Some((id, fields.map(|field| Value::Smallest(field.ty)).collect()))
            }
        }
    }

    fn is_list(&self, sort: SortId) -> bool {
        let fields = |id| &self.sorts.constructor(id).fields[..];
        matches!(self.sorts.sort(sort).by_cost[..], [nil, cons] if fields(nil).is_empty()
            && matches!(fields(cons), [item, rest] if item.ty.sort != sort && rest.ty == Ty::of(sort)))
    }

    /// The elements of an opaque sort `item` are `item#0`, `item#1` and so on.
    fn name(&self, id: ConstructorId) -> String {
        let constructor = self.sorts.constructor(id);
        let name =
            |term| self.signature.declaration_of(term).map_or("_", |declared| &declared.name);
        match (constructor.constant, self.sorts.sort(constructor.sort)) {
            (Some(constant), _) => name(constant).to_owned(),
            _ if constructor.sort == TRUTH => if id == TRUE { "True" } else { "False" }.to_owned(),
            (None, sort) => format!("{}#{}", name(sort.term), id - sort.constructors.start),
        }
    }
}
