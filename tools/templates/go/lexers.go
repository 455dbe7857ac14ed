// Import your lexers, call them here, and give each token to output.

package main

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// The lexer that you trust.
func lexReference(source []byte, output Output) {
	for start, end := 0, 1; start < len(source); start, end = end, end+1 {
		switch source[start] {
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
			for end < len(source) && isDigit(source[end]) {
				end++
			}
			output.Token("NUMBER", start, end)
		case '+', '-', '*', '/', '(', ')':
			output.Token("OPERATOR", start, end)
		case ' ', '\n':
		default:
			output.Error("unexpected-character", start, end)
		}
	}
}

// The lexer to test.
func lexCandidate(source []byte, output Output) {
	start := 0
	for at, b := range source {
		if isDigit(b) && at+1 < len(source) && isDigit(source[at+1]) {
			continue
		} else if isDigit(b) {
			output.Token("NUMBER", start, at+1)
		} else if '(' <= b && b <= '+' || b == '-' || b == '/' {
			output.Token("OPERATOR", at, at+1)
		} else if b != ' ' && b != '\n' {
			output.Error("unexpected-character", at, at+1)
		}
		start = at + 1
	}
}
