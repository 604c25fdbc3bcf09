package command

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"relnote/notes"
)

func (d *decision) setBlocks(blocks []notes.Block) {
	d.blocks, d.noneRefusal = blocks, d.Rules.NoneRefusal(blocks)
	d.blockKinds = notes.Judge(notes.PullRequest{Body: notes.Body{Blocks: blocks}}, d.Rules).Kinds
}

func (d *decision) editNote(c notes.Command) {
	// In the body, the block below the command is the note already.
	if d.inBody || d.said.At.Before(d.NoteEditedAt) || !d.permitted(c, "") {
		return
	}
	blocks := d.keepingKind(c.Block)
	reason := d.faultIn(blocks)
	if reason == "" {
		body := d.Dialect.ReplaceNote(d.Body, blocks)
		if utf8.RuneCountInString(body) <= notes.MaxBodyLength {
			d.plan.Body, d.plan.NoteEdit = body, d.said.At
			d.setBlocks(blocks)
			return
		}
		reason = fmt.Sprintf("With that note the description would pass GitHub's limit of %d characters. Shorten one of them.", notes.MaxBodyLength)
	}
	d.refuse(c, "", func() string { return reason })
}

// keepingKind gives untyped blocks the type of the note that they replace: rewording drops no kind.
func (d *decision) keepingKind(blocks []notes.Block) []notes.Block {
	blocks = slices.Clone(blocks)
	if slices.ContainsFunc(blocks, func(b notes.Block) bool { return b.Type != "" }) {
		return blocks
	}
	for i, old := range d.blocks {
		if _, isKind := d.Rules.KindNamed(old.Type); isKind && old.Text != "" && len(blocks) > 0 {
			if target := &blocks[min(i, len(blocks)-1)]; target.Type == "" {
				target.Type = old.Type
			}
		}
	}
	return blocks
}

func (d *decision) faultIn(blocks []notes.Block) string {
	labels := slices.DeleteFunc(d.labels.Names(), func(label string) bool { return strings.EqualFold(label, notes.LabelNone) })
	result := notes.Judge(notes.PullRequest{Body: notes.Body{Blocks: blocks}, Labels: labels}, d.Rules)
	switch result.Verdict {
	case notes.VerdictMissing:
		return "The command needs a release-note block with the new text on the lines below it, in the same comment."
	case notes.VerdictInvalid:
		return result.Problems[0].Message
	}
	return ""
}
