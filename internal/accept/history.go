package accept

import (
	"slices"
	"time"

	"relnote/notes"
)

// Confirmation is what relnote adds to a merged pull request's body with each /release-note-edit.
// It makes a revision even where the note stays the same, and shows whose that is.
const Confirmation = "\n<!-- release note confirmed -->"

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
	position      int
	before, after notes.Body
	// blind is set where the revision before it was erased.
	blind bool
}

func sameNote(a, b notes.Body) bool {
	return slices.Equal(a.Blocks, b.Blocks) && slices.Equal(a.Parents, b.Parents) && slices.Equal(a.Reverts, b.Reverts)
}

// ChangesSince is History.Changes from any time on.
func ChangesSince(since time.Time, revisions []Revision, parse func(string) notes.Body) []Change {
	return History{Revisions: revisions, MergedAt: since, Parse: parse}.Changes()
}

// Changes returns the revisions after the merge that bear on the note, oldest first.
func (h History) Changes() []Change {
	var changes []Change
	var before notes.Body
	merged, blind := h.revisionAtMerge(), true
	for i := max(0, merged); i < len(h.Revisions); i++ {
		revision := h.Revisions[i]
		if revision.Body == nil {
			blind = true
			continue
		}
		after := h.Parse(*revision.Body)
		if i > merged && (blind || revision.ByApp || !sameNote(before, after)) {
			changes = append(changes, Change{revision, i + 1, before, after, blind})
		}
		before, blind = after, false
	}
	return changes
}

// Replay works out the text that counts. It goes on from an earlier result, if there is one,
// so that erasing history or gaining or losing a role afterwards changes nothing.
func (h History) Replay(earlier *Text, maintainers map[string]bool) Text {
	text, lateBy := h.atMerge(), ""
	if earlier != nil && (!earlier.Unknown || text.Unknown) {
		text = *earlier
	}
	for _, change := range h.Changes() {
		judged := change.At.Before(text.Through) || change.At.Equal(text.Through) && change.position <= text.Count
		switch {
		case !change.ByApp && (judged || change.blind || !maintainers[change.By]):
			lateBy = change.By
		case judged:
		case change.ByApp:
			text.Body.Blocks, text.Unknown, text.Forced, text.Revised = change.after.Blocks, false, change.At, change.At
		default:
			text.correct(change)
		}
	}
	text.Late, text.Count, text.Seen = nil, len(h.Revisions), Digest(h.Current)
	if text.Count > 0 {
		text.Through = h.Revisions[text.Count-1].At
	}
	if current := h.Parse(h.Current).Blocks; !slices.Equal(current, text.Body.Blocks) {
		text.Late = &Late{By: lateBy, Blocks: current}
	}
	return text
}

func (h History) atMerge() Text {
	i := h.revisionAtMerge()
	if i < 0 || h.Revisions[i].Body == nil {
		return Text{Unknown: true}
	}
	text := Text{Body: h.Parse(*h.Revisions[i].Body)}
	if i > 0 && h.Revisions[i].At.Equal(h.MergedAt) {
		text.Revised = h.MergedAt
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

func (t *Text) correct(change Change) {
	blocks := corrected(t.Body.Blocks, change.before.Blocks, change.after.Blocks)
	t.Body.Parents = corrected(t.Body.Parents, change.before.Parents, change.after.Parents)
	t.Body.Reverts = corrected(t.Body.Reverts, change.before.Reverts, change.after.Reverts)
	t.Body.Blocks, t.Unknown, t.Revised = blocks, t.Unknown && len(blocks) == 0, change.At
}

// corrected applies what a maintainer changed, but not what their edit merely carried along:
// someone else's additions stay out, and what someone else removed stays in.
func corrected[T comparable](accepted, before, after []T) []T {
	if slices.Equal(before, after) {
		return accepted
	}
	foreign := func(item T) bool { return slices.Contains(before, item) && !slices.Contains(accepted, item) }
	result := slices.DeleteFunc(slices.Clone(after), foreign)
	tookOver := slices.ContainsFunc(before, func(item T) bool { return foreign(item) && !slices.Contains(after, item) })
	if tookOver || len(before) == 0 || len(after) == 0 {
		return result
	}
	for _, item := range accepted {
		if !slices.Contains(before, item) && !slices.Contains(result, item) {
			result = append(result, item)
		}
	}
	return result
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
