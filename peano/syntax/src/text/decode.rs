//! Text files as editors save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const MAX_BYTES: u64 = 64 << 20;

/// What a byte becomes if it is not valid in its file's encoding. A comment may hold it.
pub const UNDECODED: char = char::REPLACEMENT_CHARACTER;
pub const SAVE_AS_UTF8: &str = "a byte that is not UTF-8; save the file as UTF-8";

/// Reads UTF-8, or UTF-16 after a byte-order mark. The error is a sentence that names the file.
pub fn read_text(path: &Path) -> Result<String, String> {
    let refuse = |reason: String| format!("cannot read {}: {reason}", path.display());
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| refuse(error.to_string()))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(format!("it is larger than the limit of {} MB", MAX_BYTES >> 20)));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        let reason = "it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8";
        return Err(refuse(reason.into()));
    }
    Ok(text)
}

pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    unify_line_ends(text.trim_start_matches('\u{feff}'))
}

pub fn unify_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
