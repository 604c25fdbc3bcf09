package accept

import (
	"slices"
	"time"

	"relnote/config"
	"relnote/internal/command"
	"relnote/internal/verdict"
	"relnote/notes"
)

// Ledger is what is known of a repository's merged pull requests.
type Ledger struct {
	Config config.Repo
	// Repo is "owner/name".
	Repo  string
	Pulls map[int]Pull
}

// Lack is what the release team should look at in a merged pull request.
type Lack string

// The lacks. Only a pull request that lacks a kind still has an entry.
const (
	NoLack      Lack = ""
	LackNote    Lack = "no release note"
	LackValid   Lack = "an invalid release note"
	LackHistory Lack = "an edit history that does not show its note at the merge"
	LackKind    Lack = "no kind"
)

// Outcome is what a merged pull request contributes.
type Outcome struct {
	Pull Pull
	// Record has no text where there is no note.
	Record notes.Record
	Lack   Lack
	// Release is "" for a pull request outside every release asked about.
	Release  string
	Reverted bool
	// Revised is the latest Text.Revised of the pull request and its parents.
	Revised time.Time
	// Unknown is set if there is no note because its history, or a parent's, was erased.
	Unknown bool
}

// Listed reports whether the pull request has an entry.
func (o Outcome) Listed() bool { return o.Record.Text != "" && !o.Reverted }

// Outcomes judges the pull requests that releaseOf places, and returns them by number.
func (l Ledger) Outcomes(releaseOf func(Pull) string) []Outcome {
	rules := l.Config.Rules()
	var outcomes []Outcome
	reverts := reverts{by: map[int][]int{}, release: map[int]string{}}
	for _, p := range l.Pulls {
		release := releaseOf(p)
		if release == "" {
			continue
		}
		result := l.result(p, rules)
		outcome := Outcome{Pull: p, Release: release, Record: notes.NewRecord(result, l.Source(p))}
		for _, source := range l.lineage(p) {
			outcome.Unknown = outcome.Unknown || source.Unknown && (result.Verdict != notes.VerdictNote || result.Inherited)
			if source.Revised.After(outcome.Revised) {
				outcome.Revised = source.Revised
			}
		}
		outcome.Lack = l.lack(outcome, result, rules)
		outcomes, reverts.release[p.Number] = append(outcomes, outcome), release
		if result.Verdict == notes.VerdictNone {
			for _, reverted := range notes.Local(p.Body.Reverts, l.Repo) {
				if reverted < p.Number { // which rules out circles
					reverts.by[reverted] = append(reverts.by[reverted], p.Number)
				}
			}
		}
	}
	for i, o := range outcomes {
		outcomes[i].Release, outcomes[i].Reverted = reverts.settle(o.Pull.Number)
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return a.Pull.Number - b.Pull.Number })
	return outcomes
}

// reverts holds the reverts without a note of their own, by the pull request that they revert.
type reverts struct {
	by      map[int][]int
	release map[int]string
}

// settle returns the release in which a change ships, or reports that it was taken back before it did.
func (r reverts) settle(number int) (release string, reverted bool) {
	release = r.release[number]
	for _, revert := range slices.Sorted(slices.Values(r.by[number])) {
		if r.release[revert] != release {
			continue
		}
		restores := r.by[revert]
		if len(restores) == 0 {
			return release, true
		}
		// The change comes back with the revert of the revert, perhaps in a later release.
		if release, reverted = r.settle(slices.Max(restores)); reverted {
			return release, true
		}
	}
	return release, false
}

// Exempt reports whether the pull request needs neither note nor kind.
func (l Ledger) Exempt(p Pull) bool {
	return p.ExemptFiles || verdict.Exempt(l.Config, p.Author, p.ByApp, p.Labels)
}

func (l Ledger) lack(o Outcome, result notes.Result, rules notes.Rules) Lack {
	switch {
	case result.Verdict == notes.VerdictNote && len(result.Kinds) == 0 && rules.KindRequired != notes.Never:
		return LackKind
	case l.Exempt(o.Pull):
		return NoLack
	case o.Unknown && result.Verdict == notes.VerdictMissing:
		return LackHistory
	case result.Verdict == notes.VerdictMissing:
		return LackNote
	case result.Verdict == notes.VerdictInvalid:
		return LackValid
	}
	return NoLack
}

func (l Ledger) result(p Pull, rules notes.Rules) notes.Result {
	if p.Unknown {
		return notes.Result{Verdict: notes.VerdictMissing}
	}
	parents := l.Parents(p)
	rules.TitleFallback = rules.TitleFallback && !l.Exempt(p)
	return notes.Judge(notes.PullRequest{Title: p.Title, Body: p.Body, Labels: p.LabelsWithBody(l.Config), Parents: parents}, rules)
}

// LabelsWithBody adds the labels that the body asks for: the merge may have come before relnote could set them.
func (p Pull) LabelsWithBody(c config.Repo) []string {
	if !c.Commands || len(p.Body.Commands) == 0 {
		return p.Labels
	}
	return command.WithBody(p.Labels, p.Unlabeled, p.Body, c.Rules())
}

// Parents judges a cherry-pick's parents.
func (l Ledger) Parents(p Pull) []notes.Result {
	var results []notes.Result
	for _, parent := range l.parents(p) {
		results = append(results, l.result(parent, l.Config.Rules()))
	}
	return results
}

func (l Ledger) parents(p Pull) []Pull {
	parents := slices.Clone(p.Parents)
	for i, parent := range parents {
		// The ledger's copy has any later correction by a maintainer.
		if current, ok := l.Pulls[parent.Number]; ok && current.MergedAt.Before(p.MergedAt) && parent.Commit != "" {
			parents[i] = current
		}
	}
	return parents
}

// lineage returns a pull request and all that it was picked from.
func (l Ledger) lineage(p Pull) []Pull {
	all := []Pull{p}
	for _, parent := range l.parents(p) {
		all = append(all, l.lineage(parent)...)
	}
	return all
}

// Source is what a pull request's entry links and credits.
func (l Ledger) Source(p Pull) notes.Source {
	credited := p
	for isBot(credited.Author) && len(credited.Parents) > 0 {
		credited = credited.Parents[0]
	}
	return notes.Source{Number: p.Number, URL: p.URL, Author: credited.Author, AuthorURL: credited.AuthorURL, Commit: p.Commit}
}

// LateRecord returns the record that a pull request would have if its late note counted.
func (l Ledger) LateRecord(p Pull) notes.Record {
	p.Body.Blocks, p.Unknown = p.Late.Blocks, false
	return notes.NewRecord(l.result(p, l.Config.Rules()), l.Source(p))
}
