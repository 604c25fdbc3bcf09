package job

import (
	"strconv"
	"strings"
	"time"

	"relnote/internal/queue"
	"relnote/notes"
)

// PullFacts are what an event shows of a pull request. Texts are digests.
type PullFacts struct {
	Title  string   `json:"title"`
	Body   string   `json:"body"`
	Labels []string `json:"labels,omitempty"`
	Base   string   `json:"base"`
	Head   string   `json:"head"`
	Draft  bool     `json:"draft,omitempty"`
	Open   bool     `json:"open,omitempty"`
}

// PullEvent is a pull_request event.
type PullEvent struct {
	PullFacts
	Number    int       `json:"number"`
	Action    string    `json:"action"`
	Sender    string    `json:"sender"`
	UpdatedAt time.Time `json:"updated_at"`
	// Label is the one that was added or removed.
	Label     string `json:"label,omitempty"`
	OnlyTitle bool   `json:"only_title,omitempty"`
	// Named are the groups and areas in a new body's commands, for which the repository's labels are searched.
	Named []string `json:"named,omitempty"`
}

// Named returns the first few groups and areas that the commands name.
func Named(commands []notes.Command) (names []string) {
	const enough, longestLabel = 10, 50
	for _, c := range commands {
		for _, arg := range c.Args {
			if c.Subject() != notes.CommandKind && len(names) < enough && len(arg) <= longestLabel {
				names = append(names, arg)
			}
		}
	}
	return names
}

// Bears reports whether the event could change a verdict or an entry.
func (e PullEvent) Bears(rules notes.Rules, exemptLabel func(string) bool) bool {
	if e.Label != "" {
		return rules.Bears(e.Label) || exemptLabel(e.Label)
	}
	return !e.OnlyTitle || rules.TitleFallback
}

// Comment is the commands that someone has just written in a comment.
type Comment struct {
	ID       int64           `json:"id"`
	Login    string          `json:"login"`
	ByAuthor bool            `json:"by_author,omitempty"`
	Closed   bool            `json:"closed,omitempty"` // the pull request was, at the time
	Edited   bool            `json:"edited,omitempty"`
	At       time.Time       `json:"at"`
	Commands []notes.Command `json:"commands"`
}

// PullHint has one reason to judge a pull request.
type PullHint struct {
	Origin
	Event   *PullEvent `json:"event,omitempty"`
	Comment *Comment   `json:"comment,omitempty"`
	// Demand is a commit that must get the check anew: a merge queue's, or one whose check was re-run.
	Demand string `json:"demand,omitempty"`
	// Quiet asks for a fresh look that no person's act has caused.
	Quiet bool `json:"quiet,omitempty"`
	// Left, beside Quiet, is a pull request that no longer shares the head commit.
	Left int `json:"left,omitempty"`
}

// OpenPullsHint has one reason to look over a repository's open pull requests.
type OpenPullsHint struct {
	Origin
	// Labels, if any, are the names of a label that was renamed or deleted. They may not matter.
	Labels []string `json:"labels,omitempty"`
}

// Mark makes the pull request due.
func (h PullHint) Mark(number int, priority queue.Priority) queue.Mark {
	return mark(Pull, h.Origin, strconv.Itoa(number), priority, h)
}

// RerunCheck asks for a commit's check again.
func RerunCheck(o Origin, commit string) queue.Mark { return mark(Rerun, o, commit, queue.Live, o) }

// Push is a push event.
type Push struct {
	Ref    string `json:"ref"`
	Before string `json:"before,omitempty"` // "" if the ref was created
	After  string `json:"after,omitempty"`  // "" if it was deleted
	Sender string `json:"sender"`
	// Commits are all that a fast-forward added; there are none where the event does not show that.
	Commits []string  `json:"commits,omitempty"`
	Oldest  time.Time `json:"oldest,omitzero"`
}

// Published is a GitHub Release without a body.
type Published struct {
	ID  int64  `json:"id"`
	Tag string `json:"tag"`
}

// DraftsHint has one reason to look at a repository's drafts. With none of its fields set, it just asks for a look.
type DraftsHint struct {
	Origin
	Merged    *PullEvent `json:"merged,omitempty"`
	Push      *Push      `json:"push,omitempty"`
	Published *Published `json:"published,omitempty"`
	// Sweep asks for a deeper look, as events may have been missed.
	Sweep bool `json:"sweep,omitempty"`
}

// Mark makes the drafts due after a delay, within which other hints join.
func (h DraftsHint) Mark(delay time.Duration) queue.Mark {
	m := mark(Drafts, h.Origin, "", queue.Live, h)
	if m.Delay = delay; h.Sweep {
		m.Priority = queue.Background
	}
	return m
}

// PublishHint has the finished notes of a release.
type PublishHint struct {
	Origin
	Markdown string `json:"markdown"`
	// Path is the changelog file, for the kind Changelog.
	Path string `json:"path,omitempty"`
}

// MarkRelease makes a GitHub Release due to be filled.
func (h PublishHint) MarkRelease(id int64) queue.Mark {
	return mark(Release, h.Origin, strconv.FormatInt(id, 10), queue.Live, h)
}

// MarkChangelog makes a release's changelog pull request due.
func (h PublishHint) MarkChangelog(release string) queue.Mark {
	return mark(Changelog, h.Origin, release, queue.Live, h)
}

// CheckID is a check run's external id. It names the pull request, and differs whenever the check does.
func CheckID(number int, digest string) string { return strconv.Itoa(number) + ":" + digest }

// PullOfCheck returns the pull request's number in a CheckID, or 0.
func PullOfCheck(id string) int {
	digits, _, _ := strings.Cut(id, ":")
	number, _ := strconv.Atoi(digits)
	return number
}
