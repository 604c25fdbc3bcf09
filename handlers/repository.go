package handlers

import (
	"slices"
	"strings"

	"relnote/config"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
)

// maxPushCommits is where GitHub cuts a push's list of commits short.
const maxPushCommits = 2048

func push(d delivery) []queue.Mark {
	if strings.HasPrefix(d.Ref, "refs/heads/gh-readonly-queue/") {
		return nil
	}
	p := &job.Push{Ref: d.Ref, Before: commitOrNone(d.Before), After: commitOrNone(d.After), Sender: d.Sender.Login}
	whole := !d.Forced && p.Before != "" && len(d.Commits) < maxPushCommits
	if whole {
		var commits gh.Commits
		for _, c := range d.Commits {
			commits.Add(c.ID, c.Timestamp)
		}
		p.Commits, p.Oldest = commits.IDs, commits.Oldest
	}
	hint := job.DraftsHint{Origin: d.origin, Push: p}
	if d.Ref != "refs/heads/"+d.Repository.DefaultBranch || whole && !slices.ContainsFunc(d.Commits, touchesConfig) {
		return []queue.Mark{hint.Mark(d.draftDelay)}
	}
	marks := []queue.Mark{hint.Mark(0)}
	if d.Repository.Name == ".github" { // its configuration is the default of the owner's other repositories
		marks = append(marks, job.SweepInstallation(d.Installation.ID))
	}
	return marks
}

// commitOrNone turns git's id of no commit, all zeros, into "".
func commitOrNone(id string) string {
	if strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

func touchesConfig(c commitPayload) bool {
	return slices.Contains(c.Added, config.Path) || slices.Contains(c.Modified, config.Path) || slices.Contains(c.Removed, config.Path)
}

func release(d delivery) []queue.Mark {
	if strings.TrimSpace(d.Release.Body) != "" {
		return nil
	}
	published := &job.Published{ID: d.Release.ID, Tag: d.Release.TagName}
	return []queue.Mark{job.DraftsHint{Origin: d.origin, Published: published}.Mark(d.draftDelay)}
}

// repository has the repository read again, which shows a new name, owner, visibility or default branch, or that it is gone.
func repository(d delivery) []queue.Mark {
	if d.Action == "edited" && d.Changes.DefaultBranch == nil {
		return nil
	}
	marks := []queue.Mark{job.DraftsHint{Origin: d.origin}.Mark(0)}
	if d.Action == "unarchived" || d.Action == "transferred" {
		marks = append(marks, job.SweepOpenPulls(d.origin))
	}
	return marks
}

func installation(d delivery) []queue.Mark {
	if d.Action == "deleted" {
		return []queue.Mark{job.RemoveInstallation(d.Installation.ID)}
	}
	return []queue.Mark{job.SweepInstallation(d.Installation.ID)}
}
