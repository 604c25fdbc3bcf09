package notes

// MaxBodyLength is the number of characters that GitHub allows in a description or a comment.
const MaxBodyLength = 65536

// Body is what a pull request's description, or a comment, says. It is plain data that survives JSON.
type Body struct {
	Blocks   []Block   `json:"blocks,omitempty"`
	Commands []Command `json:"commands,omitempty"`
	Docs     []Doc     `json:"docs,omitempty"`
	// Parents are the pull requests that the text claims to cherry-pick, as written.
	Parents []Ref `json:"parents,omitempty"`
	// Reverts are the pull requests that the text claims to revert.
	Reverts []Ref `json:"reverts,omitempty"`
}

// Parse reads a description or a comment as GitHub Markdown. Any text is accepted, in time that is
// linear in its length. Quotes, code and HTML comments hold no notes, commands or references.
func Parse(text string) Body { return AsPerson.Parse(text) }

// Parse is the function Parse in this dialect.
func (d Dialect) Parse(text string) Body { return scanBody(text, d).body() }

func (s *bodyScanner) body() Body {
	b := Body{Commands: s.commands, Docs: s.docs}
	for _, f := range s.fences {
		block := f.block()
		b.Blocks = append(b.Blocks, block)
		if f.editCommand >= 0 {
			edit := &b.Commands[f.editCommand]
			edit.Block = append(edit.Block, block)
		}
	}
	b.Parents, b.Reverts = parentsIn(s.prose.String()), revertsIn(s.prose.String())
	return b
}
