// Package command decides what slash commands do to a pull request. It does no I/O.
package command

import (
	"slices"
	"strings"
	"time"

	"relnote/notes"
)

// maxRefusals bounds the refusals of one comment, or of the body.
const maxRefusals = 10

// Said is a comment with commands.
type Said struct {
	CommentID int64
	Login     string
	At        time.Time
	// Maintainer is set for triage permission or more.
	Maintainer bool
	// Closed is set if the pull request counts as closed for this comment, which takes away the author's say.
	Closed   bool
	Commands []notes.Command
}

// LabelEvent is a label's addition or removal in the pull request's timeline.
type LabelEvent struct {
	Label        string
	Added, ByApp bool
	At           time.Time
}

// Input is a pull request as it is now, with the commands given on it.
type Input struct {
	Rules  notes.Rules
	Author string
	Open   bool
	Body   string
	// Parsed is Body as read. Its commands count only while the pull request is open.
	Parsed  notes.Body
	Dialect notes.Dialect
	// BodyEditedAt is when the body was written or last edited. Its lines remove only labels that are older.
	BodyEditedAt time.Time
	// NoteEditedAt is when a person last changed the note in the body. An older /release-note-edit is void.
	NoteEditedAt time.Time
	Labels       []string
	RepoLabels   []string
	// Timeline and Comments go from old to new. The comments may have been applied before.
	Timeline []LabelEvent
	Comments []Said
}

// Refusal says why a command was not carried out. Command and Reason are plain text.
type Refusal struct {
	// CommentID is 0 for a line of the body.
	CommentID              int64
	Login, Command, Reason string
}

// Plan is the pull request as the commands leave it.
type Plan struct {
	// Labels are spelled as in the repository, which may lack some.
	Labels []string
	// Retracted are the labels that the body asks for, and that a comment removed before they were set.
	// They must be added and removed again: only the timeline keeps the body from bringing them back.
	Retracted []string
	// BodyAdds is set if the body adds a label, which an older part of the timeline could forbid.
	BodyAdds bool
	Body     string
	// NoteEdit is the time of the /release-note-edit that stands, or zero.
	NoteEdit time.Time
	Refusals []Refusal
	// Sought are texts such that a label which holds one, and is not among RepoLabels, could change the plan.
	Sought []string
}

// Decide applies the body's commands and then the comments'. Deciding again once the plan is carried
// out changes nothing. Commands never undo what a person did to a label after them, and those of
// anyone but the author and maintainers are passed over in silence.
func Decide(in Input) Plan {
	d := decision{
		Input: in, plan: Plan{Body: in.Body}, events: map[string][]LabelEvent{},
		before: notes.NewLabelSet(in.Labels, in.Rules), labels: notes.NewLabelSet(in.Labels, in.Rules),
		available: notes.NewLabelSet(slices.Concat(in.RepoLabels, in.Labels), in.Rules),
	}
	d.setBlocks(in.Parsed.Blocks)
	for _, event := range in.Timeline {
		key := in.Rules.LabelKey(event.Label)
		d.events[key] = append(d.events[key], event)
	}
	d.hear(Said{Login: in.Author, Commands: in.Parsed.Commands}, true)
	d.asked = notes.NewLabelSet(slices.DeleteFunc(d.labels.Names(), d.before.Has), in.Rules)
	d.plan.BodyAdds = len(d.asked.Names()) > 0
	if !in.Open {
		d.plan, d.labels = Plan{Body: in.Body}, notes.NewLabelSet(in.Labels, in.Rules)
	}
	for _, said := range in.Comments {
		if said.Maintainer || said.Login != "" && strings.EqualFold(said.Login, in.Author) {
			d.hear(said, false)
		}
	}
	d.plan.Labels = d.labels.Names()
	d.plan.Retracted = slices.DeleteFunc(d.plan.Retracted, d.labels.Has)
	return d.plan
}

// WithBody returns the labels and those that the body's lines add, but for any that was once removed.
// It adds no group or area, as those count only if the repository has such a label.
func WithBody(labels, removed []string, body notes.Body, rules notes.Rules) []string {
	in := Input{Rules: rules, Open: true, Parsed: body, Labels: labels}
	for _, label := range removed {
		in.Timeline = append(in.Timeline, LabelEvent{Label: label})
	}
	return slices.Concat(labels, slices.DeleteFunc(Decide(in).Labels, func(label string) bool { return slices.Contains(labels, label) }))
}

// decision is a plan in the making.
type decision struct {
	Input
	plan                      Plan
	events                    map[string][]LabelEvent // by notes.Rules.LabelKey
	before, labels, available *notes.LabelSet
	asked                     *notes.LabelSet // what the body adds
	blocks                    []notes.Block
	blockKinds                []string
	noneRefusal               func(*notes.LabelSet) string

	// The comment, or the body, whose commands are being applied.
	said    Said
	inBody  bool
	refused []string
}

func (d *decision) hear(said Said, inBody bool) {
	d.said, d.inBody, d.refused = said, inBody, nil
	for _, c := range said.Commands {
		switch c.Name {
		case notes.CommandEdit:
			d.editNote(c)
		case notes.CommandNone:
			d.markNone(c)
		default:
			d.changeLabels(c)
		}
	}
}

// permitted refuses the command of an author whose pull request is closed.
func (d *decision) permitted(c notes.Command, arg string) bool {
	if d.said.Closed && !d.said.Maintainer {
		d.refuse(c, arg, func() string {
			return "While a pull request is closed, only a maintainer can change its note and labels. Ask one to repeat the command."
		})
		return false
	}
	return true
}

// refuse asks for the reason only if it is shown: finding the nearest label is not cheap.
func (d *decision) refuse(c notes.Command, arg string, reason func() string) {
	written := strings.TrimSpace("/" + c.Name + " " + shorten(arg))
	if len(d.refused) < maxRefusals && !slices.Contains(d.refused, written) {
		d.refused = append(d.refused, written)
		d.plan.Refusals = append(d.plan.Refusals, Refusal{d.said.CommentID, d.said.Login, written, reason()})
	}
}
