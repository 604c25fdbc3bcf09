package style

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxLength is the number of characters in the longest note that gets advice.
const MaxLength = 16000

// The Markdown parser takes quadratic time over links that never close and over nested blocks.
const (
	maxLinks   = 500
	maxNesting = 32
)

// CheckLimits says why a note is too large for advice, or returns nil.
func CheckLimits(text string) error {
	if utf8.RuneCountInString(text) > MaxLength {
		return fmt.Errorf("the note is longer than %d characters", MaxLength)
	}
	if strings.Count(text, "](") > maxLinks {
		return fmt.Errorf("the note has more than %d links", maxLinks)
	}
	for line := range strings.Lines(text) {
		markers := strings.TrimSuffix(line, strings.TrimLeft(line, " \t>-+*.)0123456789"))
		if strings.Count(markers, ">") > maxNesting || len(strings.Fields(markers)) > maxNesting {
			return fmt.Errorf("the note nests quotes or lists more than %d deep", maxNesting)
		}
	}
	return nil
}
