package notes_test

import (
	"fmt"

	"relnote/notes"
)

func ExampleJudge() {
	rules := notes.DefaultRules()
	body := notes.Parse("```release-note\nExports keep their column order.\n```")
	result := notes.Judge(notes.PullRequest{Body: body, Labels: []string{"kind/bug"}}, rules)
	fmt.Println(result.Pass(), result.Kinds, result.Notes)
	// Output: true [bug] [Exports keep their column order.]
}

func ExampleReplaceNote() {
	fmt.Println(notes.ReplaceNote("Sorts columns.\n```release-note TBD```", []notes.Block{{Text: "Exports keep their column order."}}))
	// Output:
	// Sorts columns.
	// ```release-note
	// Exports keep their column order.
	// ```
}
