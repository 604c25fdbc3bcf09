package gh

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/go-github/v56/github"
)

// FillRelease gives a GitHub Release a body unless it has one. GitHub has no
// compare-and-set for Releases, so it waits for its turn first and reads just before it writes.
func (r *Repo) FillRelease(ctx context.Context, id int64, body string) error {
	if err := r.pacer.Write(ctx, 1); err != nil {
		return err
	}
	latest, _, err := r.rest.Repositories.GetLatestRelease(ctx, r.Owner, r.Name)
	if err != nil && !IsNotFound(err) {
		return fmt.Errorf("reading the latest Release: %w", err)
	}
	release, _, err := r.rest.Repositories.GetRelease(ctx, r.Owner, r.Name, id)
	if err != nil {
		return fmt.Errorf("reading the Release: %w", err)
	}
	if strings.TrimSpace(release.GetBody()) != "" {
		return nil
	}
	// Left to its defaults, an edit may detach the Release from its tag, or make a backport the latest.
	edit := &github.RepositoryRelease{TagName: release.TagName, MakeLatest: new(strconv.FormatBool(latest.GetID() == id)), Body: &body}
	if _, _, err = r.rest.Repositories.EditRelease(ctx, r.Owner, r.Name, id, edit); err != nil {
		return &ReleaseError{err}
	}
	return nil
}

// ReleaseError is a failure to write a Release that could be read.
type ReleaseError struct{ cause error }

func (e *ReleaseError) Error() string { return "writing the Release: " + e.cause.Error() }
func (e *ReleaseError) Unwrap() error { return e.cause }
