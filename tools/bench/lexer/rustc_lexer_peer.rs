//! The crate rustc_lexer. It takes the source for UTF-8, and finds no lines, columns or keywords.
use ra_ap_rustc_lexer::{tokenize, FrontmatterAllowed, TokenKind};

const BATCH: usize = 1024;
const IDENT: u32 = 5;
const SYMBOL: u32 = 9;

#[repr(C)]
pub struct Consumer {
    tokens: [[u32; 7]; BATCH],
    take: extern "C" fn(*mut Consumer, usize),
}

#[no_mangle]
pub unsafe extern "C" fn lex(_language: *const u8, source: *const u8, length: usize, consumer: &mut Consumer) {
    let text = std::str::from_utf8_unchecked(std::slice::from_raw_parts(source, length));
    let mut count = 0;
    for token in tokenize(text, FrontmatterAllowed::No) {
        let kind = match token.kind {
            TokenKind::Whitespace | TokenKind::LineComment { .. } | TokenKind::BlockComment { .. } => continue,
            TokenKind::Ident | TokenKind::RawIdent => IDENT,
            _ => SYMBOL,
        };
        let fields = consumer.tokens.get_unchecked_mut(count);
        (fields[0], fields[3]) = (kind, token.len);
        count += 1;
        if count == BATCH {
            (consumer.take)(consumer, BATCH);
            count = 0;
        }
    }
    (consumer.take)(consumer, count);
}
