//! Unicode can spell `é` as one character or as two. Both spellings are one name.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// The same text for all spellings of `name`: its Normalization Form C.
pub fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { name.into() } else { name.nfc().collect::<String>().into() }
}

pub fn same_name(one: &str, other: &str) -> bool {
    one == other || (!(one.is_ascii() && other.is_ascii()) && one.nfc().eq(other.nfc()))
}
