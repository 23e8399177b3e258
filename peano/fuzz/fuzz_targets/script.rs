//! Any text is refused by the reader, or has a translation that the elaborator accepts.

#![no_main]

use peano_syntax::{Document, Extent};

libfuzzer_sys::fuzz_target!(|text: &str| {
    stacker::maybe_grow(64 << 20, 512 << 20, || {
        let extent = if text.len() % 2 == 0 { Extent::Whole } else { Extent::Needed };
        let document = Document::from_script("input.smt2", text, extent);
        match document.errors.first().map(|error| &error.message) {
            Some(message) => assert!(
                !message.starts_with("this cannot be stated in Peano") || message.contains("limit"),
                "{message}"
            ),
            None => {
                let printed = Document::from_text("output.p", &document.theory.source);
                assert!(printed.into_problem().is_ok());
            }
        }
    });
});
