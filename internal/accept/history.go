package accept

import (
	"slices"
	"time"

	"relnote/notes"
)

// Revision is a body as someone left it.
type Revision struct {
	At    time.Time
	By    string
	ByApp bool    // relnote edits a body only for a /release-note-edit
	Body  *string // nil if it was erased
}

// History is a body's past.
type History struct {
	Current   string
	Revisions []Revision // oldest first
	MergedAt  time.Time
	// AtMerge is the digest of the body in the merge's event, if that arrived.
	// It tells apart edits in the second of the merge, which otherwise count as later.
	AtMerge string
	Parse   func(string) notes.Body
}

// Unedited is the Text of a body that nobody has changed since the merge.
func Unedited(body string, parse func(string) notes.Body) Text {
	return Text{Body: parse(body), Seen: Digest(body)}
}

// Change is a revision after the merge that changed the note, or may have.
type Change struct {
	Revision
	before, after []notes.Block
	// blind is set where the revision before it was erased.
	blind bool
}

// Changes returns the revisions after the merge that bear on the note, oldest first.
func (h History) Changes() []Change {
	var changes []Change
	var before []notes.Block
	merged, blind := h.revisionAtMerge(), true
	for i := max(0, merged); i < len(h.Revisions); i++ {
		revision := h.Revisions[i]
		if revision.Body == nil {
			blind = true
			continue
		}
		after := h.Parse(*revision.Body).Blocks
		if i > merged && (blind || revision.ByApp || !slices.Equal(before, after)) {
			changes = append(changes, Change{revision, before, after, blind})
		}
		before, blind = after, false
	}
	return changes
}

// Replay works out the text that counts. It goes on from an earlier result, if there is one,
// so that erasing history or losing a role afterwards changes nothing.
func (h History) Replay(earlier *Text, maintainers map[string]bool) Text {
	text := Text{Unknown: true}
	if merged := h.revisionAtMerge(); earlier != nil && !earlier.Unknown {
		text = *earlier
	} else if merged >= 0 && h.Revisions[merged].Body != nil {
		text = Text{Body: h.Parse(*h.Revisions[merged].Body)}
	}
	lateBy := ""
	for _, change := range h.Changes() {
		switch {
		case !change.ByApp && (change.blind || !maintainers[change.By]):
			lateBy = change.By
		case change.At.Before(text.Through):
		case change.ByApp:
			text.Body.Blocks, text.Unknown, text.Forced = change.after, false, change.At
		default:
			text.correct(change)
		}
	}
	text.Late, text.Seen = nil, Digest(h.Current)
	if n := len(h.Revisions); n > 0 {
		text.Through = h.Revisions[n-1].At
	}
	if current := h.Parse(h.Current).Blocks; !slices.Equal(current, text.Body.Blocks) {
		text.Late = &Late{By: lateBy, Blocks: current}
	}
	return text
}

// revisionAtMerge returns the index of the last revision before the merge, or -1.
func (h History) revisionAtMerge() int {
	at := -1
	for i, revision := range h.Revisions {
		shownByEvent := revision.Body != nil && Digest(*revision.Body) == h.AtMerge
		// The first revision is the body as it was opened.
		if revision.At.Before(h.MergedAt) || revision.At.Equal(h.MergedAt) && (i == 0 || shownByEvent) {
			at = i
		}
	}
	return at
}

// correct takes what a maintainer changed in the note, but not what their edit merely carried along.
func (t *Text) correct(change Change) {
	kept := slices.DeleteFunc(slices.Clone(change.after), func(block notes.Block) bool {
		return slices.Contains(change.before, block) && !slices.Contains(t.Body.Blocks, block)
	})
	if len(kept) > 0 || len(change.after) == 0 {
		t.Body.Blocks, t.Unknown = kept, false
	}
}

// Retitle is a change of title after the merge.
type Retitle struct {
	From, To     string
	ByMaintainer bool
}

// Title returns the title at the merge, or a maintainer's later one. The changes go from old to new.
func Title(current string, changes []Retitle) string {
	if len(changes) == 0 {
		return current
	}
	title := changes[0].From
	for _, change := range changes {
		if change.ByMaintainer {
			title = change.To
		}
	}
	return title
}
