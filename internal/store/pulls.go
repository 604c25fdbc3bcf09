package store

import (
	"context"
	"time"

	"relnote/internal/accept"
	"relnote/internal/message"
)

// CheckedPull is a pull request as it was last judged. A closed one is kept only while it has relnote's comment.
type CheckedPull struct {
	Number    int       `json:"number"`
	Title     string    `json:"title"`
	Author    string    `json:"author"`
	URL       string    `json:"url"`
	Base      string    `json:"base"`
	Head      string    `json:"head"`
	Open      bool      `json:"open"`
	UpdatedAt time.Time `json:"updated_at"`
	// Fingerprint stands for all that an event can show of the verdict's inputs.
	Fingerprint string `json:"fingerprint"`
	Pass        bool   `json:"pass"`
	// Check is this pull request's own verdict, and CheckID the external id of the run on Head.
	Check   message.Check `json:"check"`
	CheckID string        `json:"check_id,omitempty"`
	// Portable is set if Check would hold for another head commit too.
	Portable bool `json:"portable,omitempty"`
	// Shared is set if other open pull requests have the same head commit.
	Shared bool `json:"shared,omitempty"`
	// DependsOn are the pull requests that this one cherry-picks or reverts.
	DependsOn []int `json:"depends_on,omitempty"`
	// NoneAsked is set if someone asked for the none label that it has, which is then more than a status.
	NoneAsked bool `json:"none_asked,omitempty"`
	// Live is set once a person's act on it was heard of, so it is not one that only a sweep has found.
	Live bool `json:"live,omitempty"`
	// BodyAnswered is when the reply to the body's refused lines was created.
	BodyAnswered time.Time `json:"body_answered,omitzero"`
	// Comment is the node of the status comment, and Commented the time when it was created.
	Comment   string    `json:"comment,omitempty"`
	Commented time.Time `json:"commented,omitzero"`
	// ManyLabels is set if the repository has more labels than one page holds.
	ManyLabels bool `json:"many_labels,omitempty"`
	// OwesComment is set for a failing pull request that only a sweep has found.
	OwesComment bool `json:"owes_comment,omitempty"`
}

// CheckedPull returns a pull request, or nil.
func (s *Store) CheckedPull(ctx context.Context, repository int64, number int) (*CheckedPull, error) {
	return one[CheckedPull](ctx, s, `SELECT data FROM checked_pulls WHERE repository = $1 AND number = $2`, repository, number)
}

// CheckedPulls returns a repository's pull requests by number.
func (s *Store) CheckedPulls(ctx context.Context, repository int64) ([]CheckedPull, error) {
	return list[CheckedPull](ctx, s, `SELECT data FROM checked_pulls WHERE repository = $1 ORDER BY number`, repository)
}

// OpenPullsAt returns the open pull requests with that head commit, by number.
func (s *Store) OpenPullsAt(ctx context.Context, repository int64, head string) ([]CheckedPull, error) {
	return list[CheckedPull](ctx, s, `SELECT data FROM checked_pulls WHERE repository = $1 AND head = $2 ORDER BY number`, repository, head)
}

// DependentPulls returns the open pull requests that depend on others.
func (s *Store) DependentPulls(ctx context.Context, repository int64) ([]CheckedPull, error) {
	return list[CheckedPull](ctx, s, `SELECT data FROM checked_pulls WHERE repository = $1 AND dependencies > 0 AND head <> ''`, repository)
}

// PutCheckedPull adds or replaces a pull request.
func (s *Store) PutCheckedPull(ctx context.Context, repository int64, p CheckedPull) error {
	openHead := p.Head
	if !p.Open {
		if openHead = ""; p.Comment == "" {
			return s.DropCheckedPulls(ctx, repository, p.Number)
		}
	}
	return s.write(ctx, sql(`INSERT INTO checked_pulls (repository, number, head, dependencies, data) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (repository, number) DO UPDATE SET head = excluded.head, dependencies = excluded.dependencies, data = excluded.data`,
		repository, p.Number, openHead, len(p.DependsOn), encode(p)))
}

// DropCheckedPulls forgets pull requests.
func (s *Store) DropCheckedPulls(ctx context.Context, repository int64, numbers ...int) error {
	var statements []statement
	for _, number := range numbers {
		statements = append(statements, sql(`DELETE FROM checked_pulls WHERE repository = $1 AND number = $2`, repository, number))
	}
	return s.write(ctx, statements...)
}

// MergedPull returns a merged pull request, or nil.
func (s *Store) MergedPull(ctx context.Context, repository int64, number int) (*accept.Pull, error) {
	return one[accept.Pull](ctx, s, `SELECT data FROM merged_pulls WHERE repository = $1 AND number = $2`, repository, number)
}

// MergedPulls returns a repository's merged pull requests by their numbers.
func (s *Store) MergedPulls(ctx context.Context, repository int64) (map[int]accept.Pull, error) {
	pulls, err := list[accept.Pull](ctx, s, `SELECT data FROM merged_pulls WHERE repository = $1`, repository)
	byNumber := make(map[int]accept.Pull, len(pulls))
	for _, p := range pulls {
		byNumber[p.Number] = p
	}
	return byNumber, err
}

// PutMergedPulls adds or replaces merged pull requests.
func (s *Store) PutMergedPulls(ctx context.Context, repository int64, pulls []accept.Pull) error {
	var statements []statement
	for _, p := range pulls {
		statements = append(statements, sql(`INSERT INTO merged_pulls (repository, number, data) VALUES ($1, $2, $3)
			ON CONFLICT (repository, number) DO UPDATE SET data = excluded.data`, repository, p.Number, encode(p)))
	}
	return s.write(ctx, statements...)
}
