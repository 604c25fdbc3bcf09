package message

import "fmt"

// BrokenDraft is a draft's file that relnote cannot read.
type BrokenDraft struct {
	Path string
	Line int
	// Reason is plain text.
	Reason string
}

func (b BrokenDraft) String() string { return fmt.Sprintf("%s, line %d: %s", b.Path, b.Line, b.Reason) }

// BrokenDrafts words the check for the commit in which drafts were found unreadable.
func BrokenDrafts(drafts []BrokenDraft) Check {
	c := Check{Conclusion: Failure, Title: "A draft cannot be read"}
	var items []string
	for _, draft := range first(drafts, maxAnnotations) {
		items = append(items, fmt.Sprintf("%s, line %d: %s", code(draft.Path), draft.Line, echo(draft.Reason)))
		c.Annotations = append(c.Annotations, Annotation{draft.Path, max(1, draft.Line), clip(draft.Reason, maxEchoBytes)})
	}
	var p page
	p.say("relnote leaves these files as they are until someone mends them:")
	p.bullets(items)
	p.say("No note is lost. Those merged meanwhile are added once the files can be read again.")
	c.Summary = p.String()
	return c
}
