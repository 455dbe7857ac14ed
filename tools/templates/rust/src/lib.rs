//! Add your lexers to Cargo.toml, call them here, and give each token to `output`.
mod gram;

/// The lexer that you trust.
fn reference(source: &str, output: &gram::Output) {
    let mut characters = source.char_indices().peekable();
    while let Some((start, character)) = characters.next() {
        let mut end = start + character.len_utf8();
        if character.is_ascii_digit() {
            while characters.next_if(|(_, next)| next.is_ascii_digit()).is_some() {
                end += 1;
            }
            output.token("NUMBER", start..end);
        } else if "+-*/()".contains(character) {
            output.token("OPERATOR", start..end);
        } else if !" \n".contains(character) {
            return output.error("unexpected-character", start..end);
        }
    }
}

/// The lexer to test.
fn candidate(source: &str, output: &gram::Output) {
    let (bytes, mut start) = (source.as_bytes(), 0);
    while start < bytes.len() {
        let digits = bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let end = start + digits.max(1);
        match bytes[start] {
            b'0'..=b'9' => output.token("NUMBER", start..end),
            b'('..=b'+' | b'-' | b'/' => output.token("OPERATOR", start..end),
            b' ' | b'\n' => {}
            _ => return output.error("unexpected-character", start..end),
        }
        start = end;
    }
}
