//! What Gram calls, as gram_adapter.h declares it. It should need no edits.
#![allow(dead_code)]

use std::ffi::CString;
use std::ops::Range;
use std::os::raw::c_char;
use std::ptr::null;

#[repr(C)]
pub struct Item {
    kind: *const c_char,
    start: i64,
    length: i64,
    numbers: [i64; 5], // Which of the other four are given, and the line, column, flags and value.
    literal: *const u8,
    literal_length: usize,
    diagnostic: *const c_char,
    severity: *const c_char,
}

#[repr(transparent)]
pub struct Output(extern "C" fn(&Item));

impl Output {
    pub fn token(&self, kind: &str, span: Range<usize>) {
        let kind = CString::new(kind).unwrap();
        self.0(&Item { kind: kind.as_ptr(), ..Item::at(span) });
    }

    /// A token with a value to compare, such as a string's after its escapes.
    pub fn literal(&self, kind: &str, span: Range<usize>, value: &[u8]) {
        let kind = CString::new(kind).unwrap();
        self.0(&Item { kind: kind.as_ptr(), literal: value.as_ptr(), literal_length: value.len(), ..Item::at(span) });
    }

    pub fn error(&self, code: &str, span: Range<usize>) {
        let code = CString::new(code).unwrap();
        self.0(&Item { diagnostic: code.as_ptr(), ..Item::at(span) });
    }
}

impl Item {
    fn at(span: Range<usize>) -> Item {
        Item {
            kind: null(),
            start: span.start as i64,
            length: span.len() as i64,
            numbers: [0; 5],
            literal: null(),
            literal_length: 0,
            diagnostic: null(),
            severity: null(),
        }
    }
}

unsafe fn run(lex: fn(&str, &Output), source: *const u8, length: usize, output: Output) {
    lex(&String::from_utf8_lossy(std::slice::from_raw_parts(source, length)), &output);
}

#[no_mangle]
unsafe extern "C" fn reference(source: *const u8, length: usize, output: Output) {
    run(crate::reference, source, length, output);
}

#[no_mangle]
unsafe extern "C" fn candidate(source: *const u8, length: usize, output: Output) {
    run(crate::candidate, source, length, output);
}
