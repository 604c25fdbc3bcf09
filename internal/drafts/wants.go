package drafts

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/rs/zerolog"

	"relnote/internal/accept"
	"relnote/internal/arrange"
	"relnote/internal/history"
	"relnote/internal/release"
	"relnote/internal/store"
)

// want is what history says of a release, and what its dependencies are compared with.
type want struct {
	arrange.Want
	previousCommit string
	// digest changes whenever the draft may have to.
	digest string
}

func digest[T any](value T) string {
	data, _ := json.Marshal(value) // plain data
	return accept.Digest(string(data))
}

func (r *run) wants(spans []span, assignment release.Assignment) []want {
	outcomes := map[string][]accept.Outcome{}
	for _, o := range r.ledger.Outcomes(func(p accept.Pull) string { return assignment[p.Commit] }) {
		outcomes[o.Release] = append(outcomes[o.Release], o)
	}
	var wants []want
	for _, s := range spans {
		if slices.ContainsFunc(wants, func(w want) bool { return w.Name == s.Name }) {
			continue // two branches of one series
		}
		previous, _ := r.layout.Previous(s.Release, s.Ancestor)
		w := want{Want: arrange.Want{Release: s.Release, Previous: previous.Name, Outcomes: outcomes[s.Name]}, previousCommit: previous.Ref.Commit}
		w.digest = digest([]string{digest(w.Want), w.previousCommit, r.project.ValidConfig, r.project.URL})
		w.NewlyTagged = w.Tagged && len(r.releases) > 0 && !r.releases[w.Name].Tagged
		wants = append(wants, w)
		if !w.Tagged {
			for _, name := range r.manifests(w) {
				r.inUse[fileItem(name)] = true
			}
		}
	}
	return wants
}

// manifests names the files to compare: first those of the previous release, then the same at its own commit.
func (r *run) manifests(w want) []string {
	if w.previousCommit == "" {
		return nil
	}
	return slices.Concat(history.ManifestsAt(r.project.Config, w.previousCommit), history.ManifestsAt(r.project.Config, w.Ref.Commit))
}

// withDependencies completes the wants that have or will get a draft.
func (r *run) withDependencies(ctx context.Context, wants []want, s shelf) ([]arrange.Want, error) {
	hasDraft := func(w want) bool {
		_, exists := s.drafts[w.Name]
		return exists || len(w.Outcomes) > 0 || w.NewlyTagged
	}
	var names []string
	for _, w := range wants {
		if hasDraft(w) {
			names = append(names, r.manifests(w)...)
		} else if !w.Tagged && w.previousCommit != "" { // so that the line's first merge finds them cached
			names = append(names, history.ManifestsAt(r.project.Config, w.previousCommit)...)
		}
	}
	files, err := r.files.get(ctx, names)
	if err != nil {
		return nil, err
	}
	complete := make([]arrange.Want, len(wants))
	for i, w := range wants {
		complete[i] = w.Want
		var contents [][]byte
		for _, name := range r.manifests(w) {
			contents = append(contents, files[name])
		}
		if !hasDraft(w) {
			continue
		}
		dependencies, err := history.Dependencies(r.project.Config, contents)
		if err != nil { // a manifest's fault must not hold back the notes
			zerolog.Ctx(ctx).Warn().Err(err).Str("release", w.Name).Msg("Leaving the Dependencies section as it is")
			continue
		}
		complete[i].Dependencies = &dependencies
	}
	return complete, nil
}

// attention lists the release's pull requests that the release team should look at.
func (r *run) attention(w want) []store.Attention {
	var list []store.Attention
	for _, o := range w.Outcomes {
		p := o.Pull
		a := store.Attention{Number: p.Number, Title: p.Title, Author: p.Author, URL: p.URL, Lack: o.Lack}
		if p.Late != nil {
			if late := r.ledger.LateRecord(p); late.Text != "" && late.Text != o.Record.Text {
				a.Late, a.LateBy = &late, p.Late.By
			}
		}
		if !o.Reverted && (a.Lack != accept.NoLack || a.Late != nil) {
			list = append(list, a)
		}
	}
	return list
}
