package handlers

import (
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"relnote/internal/accept"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/notes"
)

func pullRequest(d delivery) []queue.Mark {
	p := d.PullRequest
	if p.Number == 0 {
		return nil
	}
	event := &job.PullEvent{
		PullFacts: job.PullFacts{
			Title: accept.Digest(p.Title), Body: accept.Digest(p.Body), Base: p.Base.Ref, Head: p.Head.SHA, Draft: p.Draft, Open: p.State == "open",
		},
		Number: p.Number, Action: d.Action, Sender: d.Sender.Login, UpdatedAt: p.UpdatedAt, Label: d.Label.Name,
		OnlyTitle: d.Action == "edited" && d.Changes.Body == nil && d.Changes.Base == nil,
	}
	for _, l := range p.Labels {
		event.Labels = append(event.Labels, l.Name)
	}
	if event.Open && (d.Action == "opened" || d.Changes.Body != nil) {
		event.Named = namedIn(p.Body)
	}
	marks := []queue.Mark{job.PullHint{Origin: d.origin, Event: event}.Mark(p.Number, queue.Live)}
	if !p.MergedAt.IsZero() {
		marks = append(marks, job.DraftsHint{Origin: d.origin, Merged: event}.Mark(d.draftDelay))
	}
	return marks
}

// namedIn returns the first groups and areas that a body's commands name. Most bodies need no parsing for that.
func namedIn(body string) []string {
	if !strings.Contains(body, "/"+notes.CommandGroup) && !strings.Contains(body, "/"+notes.CommandArea) {
		return nil
	}
	return job.Named(notes.Parse(body).Commands)
}

// labelChange covers the pull requests that have the label, which get no event of their own.
func labelChange(d delivery) []queue.Mark {
	switch {
	case d.Action == "deleted":
		return []queue.Mark{job.SweepOpenPulls(d.origin, d.Label.Name)}
	case d.Changes.Name != nil:
		return []queue.Mark{job.SweepOpenPulls(d.origin, d.Label.Name, d.Changes.Name.From)}
	}
	return nil
}

func issueComment(d delivery) []queue.Mark {
	c := d.Comment
	// Someone else's edit would put words into the writer's mouth.
	edited := d.Action == "edited" && d.Changes.Body != nil && d.Sender == c.User
	if d.Issue.PullRequest == nil || d.Action != "created" && !edited || !strings.Contains(c.Body, "/") {
		return nil
	}
	commands := notes.Parse(c.Body).Commands
	if edited {
		earlier := notes.Parse(d.Changes.Body.From).Commands
		commands = slices.DeleteFunc(commands, func(command notes.Command) bool {
			return slices.ContainsFunc(earlier, func(e notes.Command) bool { return reflect.DeepEqual(e, command) })
		})
	}
	if len(commands) == 0 {
		return nil
	}
	comment := &job.Comment{
		ID: c.ID, Login: c.User.Login, ByAuthor: c.User == d.Issue.User, Closed: d.Issue.State != "open", Edited: edited,
		At: c.UpdatedAt, Commands: commands,
	}
	return []queue.Mark{job.PullHint{Origin: d.origin, Comment: comment}.Mark(d.Issue.Number, queue.Live)}
}

func checkRun(d delivery) []queue.Mark {
	if d.CheckRun.Name != gh.CheckName {
		return nil
	}
	return []queue.Mark{job.RerunCheck(d.origin, d.CheckRun.HeadSHA)}
}

func checkSuite(d delivery) []queue.Mark {
	return []queue.Mark{job.RerunCheck(d.origin, d.CheckSuite.HeadSHA)}
}

// mergeGroup finds the pull request in a ref such as refs/heads/gh-readonly-queue/main/pr-104-<sha>.
func mergeGroup(d delivery) []queue.Mark {
	digits, _, _ := strings.Cut(strings.TrimPrefix(path.Base(d.MergeGroup.HeadRef), "pr-"), "-")
	number, err := strconv.Atoi(digits)
	if err != nil {
		return nil
	}
	return []queue.Mark{job.PullHint{Origin: d.origin, Demand: d.MergeGroup.HeadSHA}.Mark(number, queue.Live)}
}
