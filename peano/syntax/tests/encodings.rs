//! Files as editors save them.

use std::path::Path;

use peano_syntax::{Document, Origin, parse_statement};

/// The declared names, or the first error.
fn load(file: &str, bytes: impl IntoIterator<Item = u8>) -> Result<Vec<String>, String> {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
    std::fs::write(&path, Vec::from_iter(bytes)).unwrap();
    let theory = Document::from_file(&path)?.into_theory().map_err(|all| all[0].to_string())?;
    Ok(theory.signature.declarations().iter().map(|each| each.name.clone()).collect())
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn utf8_and_utf16_load_with_any_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let plain = format!("été : prop.{end}雨 : prop.{end}");
        let marked = format!("\u{feff}{plain}");
        let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
        let utf8 = |text: &str| text.as_bytes().to_vec();
        for bytes in [utf8(&plain), utf8(&marked), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
        {
            assert_eq!(load("unicode.p", bytes).unwrap(), ["été", "雨"]);
        }
    }
}

#[test]
fn utf16_without_its_mark_is_refused_with_the_fix() {
    let error = load("bare.p", "p : prop.".encode_utf16().flat_map(u16::to_be_bytes)).unwrap_err();
    assert!(error.ends_with("UTF-16 without a byte-order mark; save it as UTF-8"), "{error}");
}

#[test]
fn another_encoding_may_stand_in_comments_but_in_no_name() {
    assert_eq!(load("latin.p", latin1("/* Théorème */ p : prop. /*é*/")).unwrap(), ["p"]);
    for text in ["café : prop.", "été : prop.", "p : prop. q : pé.", "import \"é.p\"."] {
        let error = load("latin.p", latin1(text)).unwrap_err();
        assert!(error.contains("not UTF-8; save the file as UTF-8"), "{error}");
    }
}

#[test]
fn a_statement_is_refused_if_its_name_was_not_decoded() {
    let mut theory = Document::from_text("t.p", "p : prop.").theory;
    let mut read = |line: &str| {
        let origin = Origin::start_of("goals");
        parse_statement(&mut theory.env, &theory.signature, origin, line, line.len() - 1)
    };
    assert!(read("/* caf\u{fffd} */ one. p").is_ok());
    let error = read("caf\u{fffd}. p").unwrap_err().to_string();
    assert!(error.starts_with("goals:1:4: found a byte that is not UTF-8"), "{error}");
}
