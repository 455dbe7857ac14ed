//! The crate rustc_lexer, which knows neither lines nor keywords. Strings are those of rustc's own unescaper.

use std::io::{BufWriter, Read, Write};

use ra_ap_rustc_lexer as rustc_lexer;
use rustc_lexer::{Base, FrontmatterAllowed, LiteralKind, TokenKind};
use rustc_literal_escaper as escaper;

const REJECTED: &str = r#"{"diagnostic":"rejected","severity":"error","start":0,"length":0}"#;

/// rustc_lexer gives punctuation one character at a time, and the parser joins these.
const JOINED: [&str; 25] = [
    "==", "=>", "<=", "<<", "<<=", "<-", ">=", ">>", ">>=", "!=", "+=", "-=", "->", "*=", "/=", "%=", "^=", "&=", "&&",
    "|=", "||", "..", "...", "..=", "::",
];

struct Token {
    kind: &'static str,
    start: usize,
    end: usize,
    literal: Option<Vec<u8>>,
}

struct Rejected;

fn main() -> std::io::Result<()> {
    let (mut input, mut output) = (std::io::stdin().lock(), BufWriter::new(std::io::stdout().lock()));
    let mut length = [0; 4];
    while input.read_exact(&mut length).is_ok() {
        let mut source = vec![0; u32::from_le_bytes(length) as usize];
        input.read_exact(&mut source)?;
        match str::from_utf8(&source).or(Err(Rejected)).and_then(lex) {
            Ok(tokens) => tokens.iter().try_for_each(|token| print(&mut output, token))?,
            Err(Rejected) => writeln!(output, "{REJECTED}")?,
        }
        writeln!(output)?;
        output.flush()?;
    }
    Ok(())
}

fn print(output: &mut impl Write, token: &Token) -> std::io::Result<()> {
    write!(output, r#"{{"kind":"{}","start":{},"length":{}"#, token.kind, token.start, token.end - token.start)?;
    if let Some(literal) = &token.literal {
        let hex: String = literal.iter().map(|byte| format!("{byte:02x}")).collect();
        write!(output, r#","literal_hex":"{hex}""#)?;
    }
    writeln!(output, "}}")
}

fn lex(source: &str) -> Result<Vec<Token>, Rejected> {
    let mut end = source.len() - source.strip_prefix('\u{FEFF}').unwrap_or(source).len();
    end += rustc_lexer::strip_shebang(&source[end..]).unwrap_or(0);
    let mut tokens: Vec<Token> = Vec::new();
    for piece in rustc_lexer::tokenize(&source[end..], FrontmatterAllowed::No) {
        let start = end;
        end += piece.len as usize;
        let (kind, literal) = match piece.kind {
            TokenKind::Whitespace | TokenKind::LineComment { .. } => continue,
            TokenKind::BlockComment { terminated: true, .. } => continue,
            TokenKind::Ident | TokenKind::RawIdent => ("IDENT", None),
            TokenKind::Lifetime { starts_with_number: false } | TokenKind::RawLifetime => ("LIFETIME", None),
            TokenKind::Literal { kind, suffix_start } => literal(kind, &source[start..start + suffix_start as usize])?,
            TokenKind::Unknown | TokenKind::UnknownPrefix | TokenKind::InvalidIdent => return Err(Rejected),
            _ if piece.len == 1 => ("SYMBOL", None),
            _ => return Err(Rejected),
        };
        match tokens.last_mut() {
            Some(last) if JOINED.contains(&&source[last.start..end]) => last.end = end,
            _ => tokens.push(Token { kind, start, end, literal }),
        }
    }
    Ok(tokens)
}

fn literal(kind: LiteralKind, text: &str) -> Result<(&'static str, Option<Vec<u8>>), Rejected> {
    match kind {
        LiteralKind::Int { base, empty_int: false } => Ok(("NUMBER", integer(text, base)?)),
        LiteralKind::Float { base: Base::Decimal, empty_exponent: false } => {
            let value: f64 = text.replace('_', "").parse().or(Err(Rejected))?;
            Ok(("NUMBER", value.is_finite().then(|| format!("{:016x}", value.to_bits()).into())))
        }
        // The compiler turns CRLF into LF as it reads a file.
        _ => Ok(("STRING", Some(string(kind, &text.replace("\r\n", "\n")).ok_or(Rejected)?))),
    }
}

fn integer(text: &str, base: Base) -> Result<Option<Vec<u8>>, Rejected> {
    let digits = text[if base == Base::Decimal { 0 } else { 2 }..].replace('_', "");
    if !digits.chars().all(|digit| digit.is_digit(base as u32)) {
        return Err(Rejected);
    }
    Ok(u64::from_str_radix(&digits, base as u32).ok().map(|value| value.to_string().into()))
}

fn string(kind: LiteralKind, text: &str) -> Option<Vec<u8>> {
    let body = text.get(text.find(['"', '\''])? + 1..text.rfind(['"', '\''])?)?;
    let utf8 = |character: char| character.to_string().into_bytes();
    let mut pieces = Vec::new();
    match kind {
        LiteralKind::Char { terminated: true } => pieces.push(escaper::unescape_char(body).map(utf8)),
        LiteralKind::Byte { terminated: true } => pieces.push(escaper::unescape_byte(body).map(|byte| vec![byte])),
        LiteralKind::Str { terminated: true } => escaper::unescape_str(body, |_, unit| pieces.push(unit.map(utf8))),
        LiteralKind::ByteStr { terminated: true } => {
            escaper::unescape_byte_str(body, |_, unit| pieces.push(unit.map(|byte| vec![byte])))
        }
        LiteralKind::CStr { terminated: true } => escaper::unescape_c_str(body, |_, unit| {
            pieces.push(unit.map(|unit| match unit {
                escaper::MixedUnit::Char(character) => utf8(character.get()),
                escaper::MixedUnit::HighByte(byte) => vec![byte.get()],
            }))
        }),
        LiteralKind::RawStr { n_hashes: Some(_) }
        | LiteralKind::RawByteStr { n_hashes: Some(_) }
        | LiteralKind::RawCStr { n_hashes: Some(_) } => return Some(body.into()),
        _ => return None,
    }
    // An error that is not fatal is a warning, such as for a backslash that skips several lines.
    let is_valid = pieces.iter().all(|piece| !piece.as_ref().is_err_and(escaper::EscapeError::is_fatal));
    is_valid.then(|| pieces.into_iter().flatten().flatten().collect())
}
