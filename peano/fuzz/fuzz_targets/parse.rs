//! Any bytes decode and parse, or give errors that can be shown.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    stacker::maybe_grow(64 << 20, 512 << 20, || {
        for error in peano_syntax::syntax_errors(bytes) {
            assert!(!error.to_string().is_empty());
        }
    });
});
