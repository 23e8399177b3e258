//! From terms and errors to text for people.

mod assumptions;
mod kernel_error;
mod notation;
mod printer;

pub use kernel_error::kernel_message;
pub use notation::notation;
pub use printer::Printer;
