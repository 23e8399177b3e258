//! Finding the braces of a block in text that need not parse.

/// Up to the first brace outside comments, or all.
pub fn before_brace(text: &str) -> &str {
    let mut at = 0;
    while let Some(found) = text[at..].find(['{', '}', '/']) {
        at += found;
        at += match text[at..].strip_prefix("/*") {
            Some(comment) => comment.find("*/").map_or(text.len() - at, |end| end + 4),
            None if text[at..].starts_with('/') => 1,
            None => return &text[..at],
        };
    }
    text
}

/// Up to the brace that closes the first block.
pub fn item_length(text: &str) -> usize {
    let (mut depth, mut at) = (0, 0);
    loop {
        at += before_brace(&text[at..]).len();
        let Some(&brace) = text.as_bytes().get(at) else { return at };
        (depth, at) = (depth + if brace == b'{' { 1 } else { -1 }, at + 1);
        if depth <= 0 {
            return at;
        }
    }
}
