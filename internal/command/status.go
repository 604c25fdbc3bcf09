package command

import (
	"slices"
	"strings"
	"time"

	"relnote/notes"
)

// AsksNone reports whether /release-note-none is among the commands.
func AsksNone(commands []notes.Command) bool {
	return slices.ContainsFunc(commands, func(c notes.Command) bool { return c.Name == notes.CommandNone })
}

// NoneUnexplained reports whether relnote set the none label, and not for a line of the body. It is then
// a mere status, unless a comment asked for it since it was last removed, which is returned too.
func (in Input) NoneUnexplained() (unexplained bool, since time.Time) {
	byApp := false
	for _, event := range in.Timeline {
		switch {
		case !strings.EqualFold(event.Label, notes.LabelNone):
		case event.Added:
			byApp = event.ByApp
		default:
			since = event.At
		}
	}
	return byApp && (!since.IsZero() || !AsksNone(in.Parsed.Commands)), since
}
