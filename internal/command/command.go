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
	Commands   []notes.Command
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
	Parsed notes.Body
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

// Plan is the pull request as the commands leave it, and the way there.
type Plan struct {
	Labels []string
	// Add and Remove are spelled as in the repository. Create lists those of Add that it lacks.
	Add, Remove, Create []string
	Body                string
	// NoteEdit is the time of the /release-note-edit that stands, or zero.
	NoteEdit time.Time
	Refusals []Refusal
	// UnknownLabel is set if a longer list of RepoLabels could change the plan.
	UnknownLabel bool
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
	if in.Open {
		d.hear(Said{Login: in.Author, Commands: in.Parsed.Commands}, true)
	}
	for _, said := range in.Comments {
		if said.Maintainer || said.Login != "" && strings.EqualFold(said.Login, in.Author) {
			d.hear(said, false)
		}
	}
	return d.finish()
}

// decision is a plan in the making.
type decision struct {
	Input
	plan                      Plan
	events                    map[string][]LabelEvent // by notes.Rules.LabelKey
	before, labels, available *notes.LabelSet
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
	if !d.Open && !d.said.Maintainer {
		d.refuse(c, arg, func() string {
			return "This pull request is closed, so only a maintainer can change its note and labels. Ask one to repeat the command."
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

func (d *decision) finish() Plan {
	p := d.plan
	p.Labels = d.labels.Names()
	for _, label := range p.Labels {
		if !slices.Contains(d.Labels, label) {
			p.Add = append(p.Add, label)
		}
		if !d.available.Has(label) {
			p.Create, p.UnknownLabel = append(p.Create, label), true
		}
	}
	for _, label := range d.Labels {
		if !slices.Contains(p.Labels, label) {
			p.Remove = append(p.Remove, label)
		}
	}
	return p
}
