//! A library that gives one token for each source, and panics in two places.
use std::ffi::c_char;

#[repr(C)]
pub struct Item(*const c_char, i64, i64, [u64; 9]);

#[no_mangle]
pub unsafe extern "C" fn gram_adapter_lex(source: *const u8, length: usize, emit: extern "C" fn(&Item)) {
    let source = std::slice::from_raw_parts(source, length);
    assert!(source != b"first", "the first is wrong");
    assert!(source != b"second", "the second is wrong");
    emit(&Item(std::ptr::null(), 0, length as i64, [0; 9]));
}
