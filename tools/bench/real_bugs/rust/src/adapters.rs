//! Both releases of the lexer that BUG names. Gram and cargo-fuzz both call these.
use std::ops::Range;
use std::panic;
use std::sync::LazyLock;

/// Each token's kind, span and value, or None for a source that is rejected.
pub type Tokens = Option<Vec<(&'static str, Range<usize>, Vec<u8>)>>;

macro_rules! litrs {
    ($release:ident) => {
        |text| {
            use $release::Literal::*;
            let (kind, value) = match $release::Literal::parse(text).ok()? {
                Bool(it) => ("BOOL", it.as_str().into()),
                Integer(it) => ("INTEGER", it.raw_main_part().into()),
                Float(it) => ("FLOAT", it.number_part().into()),
                Char(it) => ("CHAR", it.value().to_string().into()),
                String(it) => ("STRING", it.value().into()),
                Byte(it) => ("BYTE", vec![it.value()]),
                ByteString(it) => ("BYTE_STRING", it.value().into()),
                CString(it) => ("C_STRING", it.value().to_bytes().into()),
                _ => return None,
            };
            Some(vec![(kind, 0..text.len(), value)])
        }
    };
}

macro_rules! xmlparser {
    ($release:ident) => {
        |text| {
            use $release::Token::*;
            let token = |token: Result<_, _>| {
                let (kind, span) = match token.ok()? {
                    Declaration { span, .. } => ("DECLARATION", span),
                    ProcessingInstruction { span, .. } => ("INSTRUCTION", span),
                    Comment { span, .. } => ("COMMENT", span),
                    DtdStart { span, .. } => ("DTD_START", span),
                    EmptyDtd { span, .. } => ("EMPTY_DTD", span),
                    EntityDeclaration { span, .. } => ("ENTITY", span),
                    DtdEnd { span } => ("DTD_END", span),
                    ElementStart { span, .. } => ("ELEMENT_START", span),
                    Attribute { span, .. } => ("ATTRIBUTE", span),
                    ElementEnd { span, .. } => ("ELEMENT_END", span),
                    Text { text } => ("TEXT", text),
                    Cdata { span, .. } => ("CDATA", span),
                };
                Some((kind, span.range(), vec![]))
            };
            $release::Tokenizer::from(text).map(token).collect()
        }
    };
}

// It tells no offsets.
macro_rules! shlex {
    ($release:ident) => {
        |text| Some($release::split(text)?.into_iter().map(|word| ("WORD", 0..text.len(), word.into())).collect())
    };
}

static RELEASES: LazyLock<[fn(&str) -> Tokens; 2]> = LazyLock::new(|| {
    panic::set_hook(Box::new(|_| ())); // A panic is another bug, which must not end the search.
    match std::env::var("BUG").unwrap().as_str() {
        "rust-empty-escape" => [litrs!(rust_empty_escape_before), litrs!(rust_empty_escape_after)],
        "xml-dtd-end" => [xmlparser!(xml_dtd_end_before), xmlparser!(xml_dtd_end_after)],
        "shell-backslash" => [shlex!(shell_backslash_before), shlex!(shell_backslash_after)],
        other => unimplemented!("{other}"),
    }
});

/// Side 0 is the release before the fix.
pub fn lex(side: usize, text: &str) -> Tokens {
    let release = RELEASES[side];
    panic::catch_unwind(|| release(text)).ok()?
}
