package draft_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"relnote/internal/draft"
	"relnote/notes"
)

const (
	repoURL = "https://github.com/example/widget"
	bugs    = "Bug or Regression"
)

var merged = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func project() draft.Project { return draft.Project{URL: repoURL, Rules: notes.DefaultRules()} }

// note is a merged pull request's. Its labels are kinds, "sig/…" or "urgent"; without any it is a bug.
func note(number int, text string, labels ...string) draft.Note {
	result := notes.Result{Notes: []string{text}}
	if len(labels) == 0 {
		labels = []string{"bug"}
	}
	for _, label := range labels {
		if sig, ok := strings.CutPrefix(label, "sig/"); ok {
			result.Groups = append(result.Groups, sig)
		} else if label == "urgent" {
			result.ActionRequired = true
		} else {
			result.Kinds = append(result.Kinds, label)
		}
	}
	source := notes.Source{Number: number, URL: fmt.Sprintf("%s/pull/%d", repoURL, number), Author: "contributor", AuthorURL: "https://github.com/contributor"}
	return draft.Note{Record: notes.NewRecord(result, source), MergedAt: merged}
}

func withdrawn(n draft.Note) draft.Note { n.Withdrawn = true; return n }

func forced(n draft.Note, hours int) draft.Note {
	n.Forced = merged.Add(time.Duration(hours) * time.Hour)
	return n
}

func credit(number int) string { return project().Rules.Credit(note(number, "").Record) }

func line(number int, text string) string { return "- " + text + " " + credit(number) + "\n" }

func open(t require.TestingT, f draft.Files) *draft.Draft {
	d, err := draft.Open(f, project())
	require.NoError(t, err)
	return d
}

// put is one visit of the bot.
func put(t require.TestingT, f draft.Files, list ...draft.Note) draft.Files {
	d := open(t, f)
	d.SetTitle("v1.5.0", "v1.4.0")
	for _, n := range list {
		d.Put(n)
	}
	return d.Files()
}

func edit(t require.TestingT, f draft.Files, from, to string) draft.Files {
	require.Contains(t, string(f.Markdown), from)
	f.Markdown = []byte(strings.Replace(string(f.Markdown), from, to, 1))
	return f
}

func editJSON(t require.TestingT, f draft.Files, from, to string) draft.Files {
	require.Contains(t, string(f.JSON), from)
	f.JSON = []byte(strings.Replace(string(f.JSON), from, to, 1))
	return f
}

func entry(t require.TestingT, f draft.Files, number int) draft.Entry {
	for _, e := range open(t, f).Entries() {
		if e.Record.PRNumber == number {
			return e
		}
	}
	require.Failf(t, "no entry", "#%d is not in\n%s", number, f.Markdown)
	return draft.Entry{}
}

// twoBugs holds #1 "Fixed a crash." and #2 "Fixed a leak.".
func twoBugs(t require.TestingT) draft.Files {
	return put(t, draft.Files{}, note(1, "Fixed a crash."), note(2, "Fixed a leak."))
}

func netUpgrade(to string) notes.Dependencies {
	return notes.Dependencies{Compared: true, Changed: []notes.Dependency{{Name: "golang.org/x/net", From: "v0.30.0", To: to}}}
}
