package config

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is one fault in a configuration file.
type Problem struct {
	// Line counts from 1.
	Line int `json:"line"`
	// Message is plain text on one line. It may quote the file.
	Message string `json:"message"`
}

// Error lists what is wrong with a configuration file, in the order of its lines.
type Error struct {
	Problems []Problem `json:"problems"`
}

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, p := range e.Problems {
		lines[i] = fmt.Sprintf("line %d: %s", p.Line, p.Message)
	}
	return strings.Join(lines, "\n")
}

func errorAt(line int, format string, args ...any) *Error {
	return &Error{[]Problem{{line, fmt.Sprintf(format, args...)}}}
}

// clip keeps what a message repeats of the file short.
func clip(text string) string {
	const most = 80
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

func quote(text string) string { return strconv.Quote(clip(text)) }

// suggest names the valid name that is nearest to a wrong one, and the others if they are few.
func suggest(wrong string, valid []string) string {
	wrong = strings.ToLower(clip(wrong))
	nearest, least := "", -1
	for _, name := range valid {
		if d := levenshtein.ComputeDistance(wrong, clip(name)); least < 0 || d < least {
			nearest, least = name, d
		}
	}
	advice := fmt.Sprintf("did you mean %s?", quote(nearest))
	if all := strings.Join(valid, ", "); len(valid) > 1 && len(all) <= 200 {
		advice += " (valid: " + all + ")"
	}
	return advice
}
