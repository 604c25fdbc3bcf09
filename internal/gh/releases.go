package gh

import (
	"context"
	"fmt"
	"strings"

	"github.com/google/go-github/v56/github"
)

// FillRelease gives a GitHub Release a body unless it has one. GitHub has no
// compare-and-set for Releases, so it waits for its turn first and reads just before it writes.
func (r *Repo) FillRelease(ctx context.Context, id int64, body string) error {
	if err := r.pacer.Write(ctx, 1); err != nil {
		return err
	}
	release, _, err := r.rest.Repositories.GetRelease(ctx, r.Owner, r.Name, id)
	if err != nil {
		return fmt.Errorf("reading the Release: %w", err)
	}
	if strings.TrimSpace(release.GetBody()) != "" {
		return nil
	}
	// Without the tag's name GitHub may detach the Release from it.
	_, _, err = r.rest.Repositories.EditRelease(ctx, r.Owner, r.Name, id, &github.RepositoryRelease{TagName: release.TagName, Body: &body})
	if err != nil {
		return &ReleaseError{err}
	}
	return nil
}

// ReleaseError is a failure to write a Release that could be read.
type ReleaseError struct{ cause error }

func (e *ReleaseError) Error() string { return "writing the Release: " + e.cause.Error() }
func (e *ReleaseError) Unwrap() error { return e.cause }
