//! Rust on an export: prints each name on standard input, with its line.
//!
//!     gram export c lexer --single-file
//!     cc -O2 -fPIC -c lexer/gram_lexer.c
//!     rustc -O names.rs -C link-arg=gram_lexer.o -C link-arg=-lgcc
//!
//! libgcc has the test for AVX2, and Rust does not link it by itself.
use std::ffi::c_void;
use std::io::Read;
use std::ptr::null;

const GRAM_TOKEN_IDENT: u32 = 5;

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Token {
    kind: u32,
    flags: u32,
    start: u32,
    length: u32,
    line: u32,
    column: u32,
    value: u32,
}

#[repr(C)]
struct Sink {
    report: *const c_void,
    context: *const c_void,
}

unsafe extern "C" {
    static gram_language: u32; // Only its address is used.
    fn gram_lexer_size() -> usize;
    fn gram_lexer_init(lexer: *mut u64, language: *const u32, source: *const u8, length: usize, sink: Sink) -> u32;
    fn gram_lexer_scan(lexer: *mut u64, tokens: *mut Token, capacity: usize) -> usize;
}

/// Calls `each` with every token of `source`, and its text.
fn lex(source: &[u8], mut each: impl FnMut(&Token, &[u8])) {
    let mut tokens = [Token::default(); 256];
    // SAFETY: the lexer has the size and alignment that it needs, and `source` outlives it.
    unsafe {
        let mut lexer = vec![0u64; gram_lexer_size().div_ceil(8)];
        let sink = Sink { report: null(), context: null() };
        let status = gram_lexer_init(lexer.as_mut_ptr(), &raw const gram_language, source.as_ptr(), source.len(), sink);
        assert_eq!(status, 0, "the source is too large");
        while let count @ 1.. = gram_lexer_scan(lexer.as_mut_ptr(), tokens.as_mut_ptr(), tokens.len()) {
            for token in &tokens[..count] {
                each(token, &source[token.start as usize..][..token.length as usize]);
            }
        }
    }
}

fn main() -> std::io::Result<()> {
    let mut source = Vec::new();
    std::io::stdin().read_to_end(&mut source)?;
    lex(&source, |token, text| {
        if token.kind == GRAM_TOKEN_IDENT {
            println!("{} {}", token.line, String::from_utf8_lossy(text));
        }
    });
    Ok(())
}
