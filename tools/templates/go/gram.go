// What Gram calls, as gram_adapter.h declares it. It should need no edits.

package main

/*
#include "gram_adapter.h"
#include <stdlib.h>

static inline void call(GramEmit emit, GramItem item) { emit(&item); }
*/
import "C"
import "unsafe"

// Output takes the tokens of one source.
type Output struct{ emit C.GramEmit }

func (output Output) Token(kind string, start, end int) {
	output.give(C.GramItem{kind: C.CString(kind)}, start, end)
}

// Literal gives a token with a value to compare, such as a string's after its escapes.
func (output Output) Literal(kind string, start, end int, value string) {
	output.give(C.GramItem{kind: C.CString(kind), literal: C.CString(value), literal_length: C.size_t(len(value))}, start, end)
}

func (output Output) Error(code string, start, end int) {
	output.give(C.GramItem{diagnostic: C.CString(code)}, start, end)
}

func (output Output) give(item C.GramItem, start, end int) {
	item.start, item.length = C.int64_t(start), C.int64_t(end-start)
	C.call(output.emit, item)
	for _, text := range []*C.char{item.kind, item.literal, item.diagnostic} {
		C.free(unsafe.Pointer(text))
	}
}

//export reference
func reference(source unsafe.Pointer, length C.size_t, emit C.GramEmit) {
	lexReference(C.GoBytes(source, C.int(length)), Output{emit})
}

//export candidate
func candidate(source unsafe.Pointer, length C.size_t, emit C.GramEmit) {
	lexCandidate(C.GoBytes(source, C.int(length)), Output{emit})
}

func main() {}
