//! The kernel's errors in words.

use peano_kernel::{Env, Error};

use super::printer::Printer;

/// A kernel error as a sentence.
pub fn kernel_message(printer: &mut Printer, error: Error) -> String {
    match error {
        Error::Mismatch { term, expected: Env::TYPE, found: Env::KIND } => {
            format!("{} is too large to be a member of `type`", printer.quote(term))
        }
        Error::Mismatch { term, expected, found } => {
            let [term, expected, found] = [term, expected, found].map(|t| printer.quote(t));
            format!("expected a term of type {expected}, found {term} of type {found}")
        }
        Error::NotAFunction { term, found } => {
            let [term, found] = [term, found].map(|t| printer.quote(t));
            format!("{term} has type {found}, so it takes no further argument")
        }
        Error::NotAType { term, found } => {
            let [term, found] = [term, found].map(|t| printer.quote(t));
            format!("expected a type or a proposition, found {term} of type {found}")
        }
        Error::NotClosed => "a variable is used outside its binder".to_owned(),
        Error::TooLarge => "`type` and the products over it belong to no type".to_owned(),
        Error::Limit(limit) => format!("the limit on {limit} is exceeded"),
    }
}
