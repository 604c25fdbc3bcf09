// Package generate reads the notes of any range of commits with only a token.
// It returns all of them or an error, never a part.
package generate

import (
	"context"
	"fmt"

	"relnote/config"
	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/history"
	"relnote/notes"
)

// Request names a range. To defaults to the default branch, and From to the release before To.
type Request struct {
	Owner, Name, From, To string
	// Progress is told how many of how many commits have been looked for. It may be nil.
	Progress func(done, total int)
}

// Result is a range's notes under the repository's own configuration.
type Result struct {
	Document notes.Document
	Rules    notes.Rules
	// Warnings name the pull requests that the release team should look at.
	Warnings []string
}

// Notes reads a range's notes.
func Notes(ctx context.Context, client *gh.Client, req Request) (Result, error) {
	repository, err := client.Find(ctx, req.Owner, req.Name)
	if err != nil {
		return Result{}, err
	}
	text, _ := repository.ConfigFile()
	c, err := config.Parse([]byte(text))
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", config.Path, err)
	}
	repo := client.Repo(repository.Address())
	span, err := resolve(ctx, repo, c, req)
	if err != nil {
		return Result{}, err
	}
	search := search{repo: repo, detail: history.Detail(c), commits: span.commits, progress: req.Progress}
	merged, err := search.run(ctx)
	if err != nil {
		return Result{}, err
	}
	pulls, err := (&history.Reader{GitHub: repo, Config: c}).Accept(ctx, merged)
	if err != nil {
		return Result{}, err
	}

	result := assemble(accept.Ledger{Config: c, Repo: repo.FullName()}, pulls)
	result.Document.Release, result.Document.Previous = span.name, span.previous.Name
	if span.previous.Commit == "" {
		return result, nil
	}
	manifests, err := repo.Files(ctx, append(history.ManifestsAt(c, span.previous.Commit), history.ManifestsAt(c, span.head)...))
	if err == nil {
		result.Document.Dependencies, err = history.Dependencies(c, manifests)
	}
	return result, err
}

func assemble(ledger accept.Ledger, pulls []accept.Pull) Result {
	ledger.Pulls = make(map[int]accept.Pull, len(pulls))
	for _, p := range pulls {
		ledger.Pulls[p.Number] = p
	}
	result := Result{Rules: ledger.Config.Rules(), Document: notes.Document{Contributors: ledger.Config.Draft.Contributors}}
	for _, o := range ledger.Outcomes(func(accept.Pull) string { return "the range" }) {
		if o.Listed() {
			result.Document.Records = append(result.Document.Records, o.Record)
		}
		switch p := o.Pull; {
		case o.Reverted:
		case o.Lack != accept.NoLack:
			result.Warnings = append(result.Warnings, fmt.Sprintf("#%d has %s: %s", p.Number, o.Lack, p.URL))
		case p.Late != nil:
			result.Warnings = append(result.Warnings, fmt.Sprintf("#%d had its note changed after the merge, which does not count: %s", p.Number, p.URL))
		}
	}
	return result
}
