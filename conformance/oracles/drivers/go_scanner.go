// The package go/scanner. Literals are those of go/constant and strconv.
package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"go/constant"
	"go/scanner"
	"go/token"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"
)

const rejected = `{"diagnostic":"rejected","severity":"error","start":0,"length":0}`

type item struct {
	Kind    string  `json:"kind"`
	Start   int     `json:"start"`
	Length  int     `json:"length"`
	Line    int     `json:"line"`
	Column  int     `json:"column"`
	Literal *string `json:"literal_hex,omitempty"`
}

func main() {
	input, output := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	encoder := json.NewEncoder(output)
	var length uint32
	for binary.Read(input, binary.LittleEndian, &length) == nil {
		source := make([]byte, length)
		if _, err := io.ReadFull(input, source); err != nil {
			panic(err)
		}
		items, valid := lex(source)
		if !valid {
			fmt.Fprintln(output, rejected)
		}
		for _, it := range items {
			encoder.Encode(it)
		}
		fmt.Fprintln(output)
		output.Flush()
	}
}

func lex(source []byte) (items []item, valid bool) {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var lexer scanner.Scanner
	lexer.Init(file, source, nil, 0)
	for {
		position, kind, text := lexer.Scan()
		if lexer.ErrorCount > 0 {
			return nil, false
		}
		if kind == token.EOF {
			return items, true
		}
		it := item{Kind: kindName(kind, text), Literal: literal(kind, text)}
		it.Start, it.Length = span(source, file.Offset(position), kind, text)
		place := file.PositionFor(file.Pos(it.Start), false) // false: a //line comment changes nothing
		lineStart := it.Start - (place.Column - 1)
		before := source[lineStart:it.Start]
		if lineStart == 0 {
			before = bytes.TrimPrefix(before, []byte("\uFEFF"))
		}
		it.Line, it.Column = place.Line, utf8.RuneCount(before)
		items = append(items, it)
	}
}

func kindName(kind token.Token, text string) string {
	switch {
	case kind == token.SEMICOLON && text == "\n":
		return "NEWLINE"
	case kind == token.IDENT:
		return "IDENT"
	case kind == token.STRING || kind == token.CHAR:
		return "STRING"
	case kind.IsLiteral():
		return "NUMBER"
	case kind.IsKeyword():
		return "KEYWORD"
	}
	return "SYMBOL"
}

// The scanner gives a start and a text. The text is not always as long as the token.
func span(source []byte, start int, kind token.Token, text string) (int, int) {
	switch {
	case text == "\n" && start == len(source):
		return start, 0
	case text == "\n" && source[start-1] == '\r': // Gram's NEWLINE spans the whole CRLF.
		return start - 1, 2
	case strings.HasPrefix(text, "`"): // The text has lost its CRs.
		return start, bytes.IndexByte(source[start+1:], '`') + 2
	case text == "":
		return start, len(kind.String())
	}
	return start, len(text)
}

func literal(kind token.Token, text string) *string {
	var value string
	switch kind {
	case token.STRING, token.CHAR:
		value, _ = strconv.Unquote(text)
	case token.INT, token.FLOAT, token.IMAG:
		if value = number(kind, text); value == "" {
			return nil
		}
	default:
		return nil
	}
	value = hex.EncodeToString([]byte(value))
	return &value
}

// Gives "" for a number that is too large for a literal.
func number(kind token.Token, text string) string {
	value := constant.MakeFromLiteral(text, kind, 0)
	if kind == token.IMAG {
		value = constant.Imag(value)
	}
	// Gram reads 0x1Fi as the integer 0x1F with a suffix.
	lower := strings.ToLower(text)
	if kind == token.INT || strings.ContainsAny(lower, "xob") && !strings.Contains(lower, "p") {
		if integer, exact := constant.Uint64Val(constant.ToInt(value)); exact {
			return strconv.FormatUint(integer, 10)
		}
		return ""
	}
	float, _ := constant.Float64Val(value)
	if value.Kind() == constant.Unknown { // Its exponent is past all bounds.
		float, _ = strconv.ParseFloat(strings.NewReplacer("_", "", "i", "").Replace(text), 64)
	}
	if math.IsInf(float, 0) {
		return ""
	}
	return fmt.Sprintf("%016x", math.Float64bits(float))
}
