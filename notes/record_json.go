package notes

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// RecordsError says where a notes JSON file cannot be read.
type RecordsError struct {
	Line   int
	Reason string
}

func (e *RecordsError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

var recordKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{}
	for field := range reflect.TypeFor[Record]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys[key] = key != "-"
	}
	return keys
})

// ReadRecords reads a notes JSON file, ours or Kubernetes', and returns its records by number.
// The error is a *RecordsError.
func ReadRecords(data []byte) ([]Record, error) {
	data = withoutBOM(data)
	fail := func(offset int64, reason string) error {
		return &RecordsError{1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")), reason}
	}
	if !utf8.Valid(data) {
		return nil, fail(int64(bytes.IndexRune(data, utf8.RuneError)), "the text is not UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	malformed := func() error {
		// Only a whole-file pass knows the offset of a syntax error.
		if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
			return fail(syntax.Offset-min(1, syntax.Offset), "not valid JSON: "+syntax.Error())
		}
		return fail(decoder.InputOffset(), "expected an object that maps pull request numbers to records")
	}
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil, malformed()
	}
	byNumber := map[int]Record{}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		start := decoder.InputOffset()
		var fields map[string]json.RawMessage
		if err != nil || decoder.Decode(&fields) != nil || fields == nil {
			return nil, malformed()
		}
		rec, err := decodeRecord(key, bytes.TrimLeft(data[start:decoder.InputOffset()], ": \t\r\n"), fields)
		if err != nil {
			return nil, fail(start, fmt.Sprintf("record %q: %v", key, err))
		}
		if _, taken := byNumber[rec.PRNumber]; !taken || key == strconv.Itoa(rec.PRNumber) {
			byNumber[rec.PRNumber] = rec
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, malformed()
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, malformed()
	}
	return sortedRecords(slices.Collect(maps.Values(byNumber))), nil
}

func decodeRecord(key string, object []byte, fields map[string]json.RawMessage) (rec Record, err error) {
	if err := json.Unmarshal(object, &rec); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return rec, fmt.Errorf("%s is a JSON %s, but must be of type %s", wrong.Field, wrong.Value, wrong.Type)
		}
		return rec, err
	}
	if rec.PRNumber == 0 {
		if rec.PRNumber, err = strconv.Atoi(key); err != nil {
			return rec, errors.New("it has no pr_number")
		}
	}
	for name, value := range fields {
		if !recordKeys()[strings.ToLower(name)] {
			if rec.Extra == nil {
				rec.Extra = map[string]json.RawMessage{}
			}
			rec.Extra[name] = value
		}
	}
	return rec, nil
}

// WriteRecords returns a notes JSON file, by number. Each record's markdown is rendered afresh.
// Values in Extra that are not JSON are left out.
func WriteRecords(recs []Record, r Rules) []byte {
	var compact bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	compact.WriteByte('{')
	for i, rec := range sortedRecords(slices.Clone(recs)) {
		if i > 0 {
			compact.WriteByte(',')
		}
		rec.Markdown = strings.TrimPrefix(r.Entry(rec), "- ")
		fmt.Fprintf(&compact, `"%d":`, rec.PRNumber)
		_ = encoder.Encode(rec) // strings, numbers and booleans always encode
		compact.Truncate(compact.Len() - len("}\n"))
		for _, name := range slices.Sorted(maps.Keys(rec.Extra)) {
			if json.Valid(rec.Extra[name]) {
				compact.WriteByte(',')
				_ = encoder.Encode(name)
				compact.WriteByte(':')
				compact.Write(rec.Extra[name])
			}
		}
		compact.WriteByte('}')
	}
	compact.WriteString("}\n")
	var out bytes.Buffer
	_ = json.Indent(&out, compact.Bytes(), "", "  ") // valid by construction
	return out.Bytes()
}

func sortedRecords(recs []Record) []Record {
	slices.SortFunc(recs, func(a, b Record) int { return cmp.Compare(a.PRNumber, b.PRNumber) })
	return recs
}

func withoutBOM(data []byte) []byte { return bytes.TrimPrefix(data, []byte("\uFEFF")) }
