// Package job names the kinds of work in the queue, and the hints that come with each.
// A hint says where to look and how fresh a read must be; it is never the truth.
package job

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"relnote/internal/gh"
	"relnote/internal/queue"
)

// Kind is the first part of a key. Work on one key never runs twice at once.
type Kind string

// The kinds.
const (
	Pull         Kind = "pull"         // judge a pull request
	Rerun        Kind = "rerun"        // find the pull request of a commit whose check is asked for again
	Drafts       Kind = "drafts"       // bring a repository's drafts up to date
	Release      Kind = "release"      // fill a GitHub Release
	Changelog    Kind = "changelog"    // open a release's changelog pull request
	OpenPulls    Kind = "open"         // look for open pull requests without a current check
	Installation Kind = "installation" // sweep an installation's repositories
	App          Kind = "app"          // sweep the installations
	Deliveries   Kind = "deliveries"   // ask for failed deliveries again
	Removal      Kind = "removal"      // forget an installation that is gone
)

// InRepository are the kinds whose Key.ID is a repository's.
var InRepository = []Kind{Pull, Rerun, Drafts, Release, Changelog, OpenPulls}

// Key names a piece of work.
type Key struct {
	Kind    Kind
	ID      int64  // of a repository or an installation
	Subject string // a pull request's number, a commit, a tag
}

func (k Key) String() string { return fmt.Sprintf("%s/%d/%s", k.Kind, k.ID, k.Subject) }

// ParseKey reads what Key.String wrote.
func ParseKey(text string) Key {
	kind, rest, _ := strings.Cut(text, "/")
	digits, subject, _ := strings.Cut(rest, "/")
	id, _ := strconv.ParseInt(digits, 10, 64)
	return Key{Kind(kind), id, subject}
}

// Number is the subject of a key that is about a pull request or a Release.
func (k Key) Number() int {
	n, _ := strconv.Atoi(k.Subject)
	return n
}

// Origin is the part of every hint about a repository.
type Origin struct {
	Repo         gh.Address `json:"repo"`
	Installation int64      `json:"installation"`
	Delivery     string     `json:"delivery,omitempty"`
	Received     time.Time  `json:"received,omitzero"`
}

// Hints decodes a job's hints, oldest first.
func Hints[T any](j queue.Job) ([]T, error) {
	hints := make([]T, len(j.Hints))
	for i, data := range j.Hints {
		if err := json.Unmarshal(data, &hints[i]); err != nil {
			return nil, fmt.Errorf("reading a hint: %w", err)
		}
	}
	return hints, nil
}

func mark[T any](kind Kind, o Origin, subject string, priority queue.Priority, hint T) queue.Mark {
	data, _ := json.Marshal(hint) // hints are plain data
	return queue.Mark{Key: Key{kind, o.Repo.ID, subject}.String(), Installation: o.Installation, Priority: priority, Hint: data}
}

// SweepInstallation marks an installation's repositories to be listed and swept.
func SweepInstallation(id int64) queue.Mark {
	return queue.Mark{Key: Key{Kind: Installation, ID: id}.String(), Installation: id, Priority: queue.Background}
}

// RemoveInstallation marks an installation to be forgotten. It is the App's work, which no pause holds back.
func RemoveInstallation(id int64) queue.Mark {
	return queue.Mark{Key: Key{Kind: Removal, ID: id}.String(), Priority: queue.Live}
}

// SweepApp marks the sweep of everything.
func SweepApp(delay time.Duration) []queue.Mark {
	return []queue.Mark{
		{Key: Key{Kind: App}.String(), Priority: queue.Background, Delay: delay},
		{Key: Key{Kind: Deliveries}.String(), Priority: queue.Background, Delay: delay},
	}
}

// SweepOpenPulls marks a repository's open pull requests to be looked over.
func SweepOpenPulls(o Origin, labels ...string) queue.Mark {
	return mark(OpenPulls, o, "", queue.Background, OpenPullsHint{o, labels})
}
