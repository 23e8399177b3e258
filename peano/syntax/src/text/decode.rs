//! Text files as editors save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 64 << 20;

/// Reads UTF-8, UTF-16 or, failing both, Latin-1. The error is a sentence that names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let refuse = |reason: String| format!("cannot read {}: {reason}", path.display());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string()))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)));
    }
    decode(bytes).filter(|text| !text.contains('\0')).ok_or_else(|| refuse("it is not text".into()))
}

pub fn decode(bytes: Vec<u8>) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd_byte) = bytes.as_chunks::<2>();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().filter(|_| odd_byte.is_empty())
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => utf16(u16::from_le_bytes)?,
        [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => utf16(u16::from_be_bytes)?,
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|error| error.as_bytes().iter().copied().map(char::from).collect()),
    };
    Some(unify_line_ends(text.trim_start_matches('\u{feff}')))
}

pub fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
