package drafts

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"relnote/internal/arrange"
	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/message"
	"relnote/internal/queue"
	"relnote/internal/store"
	"relnote/internal/work"
)

// readme starts a new drafts branch. It also keeps the branch from ever being empty.
const readme = `# Release notes

relnote adds each merged pull request's note to the draft of its release on this branch.

Edit the Markdown files like any others: reworded, moved and deleted entries stay so, as does any text you add.
The JSON file beside each draft holds the same notes for other tools, and relnote's own state. Keep the two together.
`

func projectOf(p work.Project) draft.Project {
	return draft.Project{URL: p.URL, Rules: p.Config.Rules()}
}

// write arranges the drafts that may have to change, commits the result, and records it.
func (r *run) write(ctx context.Context, s shelf, wants []want) error {
	in, err := r.input(ctx, s, wants)
	if err != nil {
		return err
	}
	result := arrange.Drafts(in)
	after, err := r.commit(ctx, s, result.Files)
	if err != nil {
		return err
	}
	for _, blobs := range after {
		r.inUse[fileItem(blobs.Markdown)], r.inUse[fileItem(blobs.JSON)] = true, true
	}
	if err := r.reportBroken(ctx, s.at, result.Broken); err != nil {
		return err
	}
	return r.record(ctx, wants, after, result)
}

// input loads the drafts whose files, or whose wants, differ from the last run's.
func (r *run) input(ctx context.Context, s shelf, wants []want) (in arrange.Input, err error) {
	digests := map[string]string{}
	for _, w := range wants {
		digests[w.Name] = w.digest
	}
	isCurrent := func(name string) bool {
		row, known := r.releases[name]
		_, clashes := s.clashing[name]
		return known && !clashes && row.Problem == "" && row.Digest == digests[name] && row.Blobs == s.drafts[name] && row.Blobs == s.onBranch[name]
	}
	due := maps.Clone(s.drafts)
	maps.DeleteFunc(due, func(name string, _ store.Blobs) bool { return isCurrent(name) })
	// A left-over draft may hold entries that belong in one that is due.
	wants = slices.DeleteFunc(slices.Clone(wants), func(w want) bool { return isCurrent(w.Name) })
	if len(wants) > 0 {
		for name, blobs := range s.drafts {
			if _, exists := r.layout.Named(name); !exists {
				due[name] = blobs
			}
		}
	}

	in = arrange.Input{Project: projectOf(r.project), Contributors: r.project.Config.Draft.Contributors, Layout: r.layout}
	if in.Files, err = r.files.drafts(ctx, due); err != nil {
		return in, err
	}
	if in.Carried, err = r.files.drafts(ctx, s.clashing); err != nil {
		return in, err
	}
	in.Wants, err = r.withDependencies(ctx, wants, s)
	return in, err
}

// commit makes the branch hold the given files, and returns all drafts that it then has.
func (r *run) commit(ctx context.Context, s shelf, files map[string]draft.Files) (map[string]store.Blobs, error) {
	commit, after := gh.Commit{Branch: s.at.Branch, Parent: s.head}, maps.Clone(s.onBranch)
	files = maps.Clone(files)
	for name := range s.onBranch {
		if _, arranged := files[name]; !arranged && s.drafts[name] == (store.Blobs{}) {
			files[name] = draft.Files{} // an outdated copy
		}
	}
	var changed []string
	for _, name := range slices.Sorted(maps.Keys(files)) {
		blobs, err := r.files.stage(ctx, &commit, s.at, name, s.onBranch[name], files[name])
		if err != nil {
			return nil, err
		}
		if blobs != s.onBranch[name] {
			changed = append(changed, name)
		}
		after[name] = blobs
		if blobs == (store.Blobs{}) {
			delete(after, name)
		}
	}
	leftBehind, err := r.clearFormer(ctx, &commit, s)
	if err != nil {
		return nil, err
	}
	head := s.head
	if len(commit.Write)+len(commit.Delete) > 0 {
		if head, err = r.push(ctx, commit, changed); err != nil {
			return nil, err
		}
	}
	r.state.Location, r.state.Head, r.state.LeftBehind = s.at, head, append(r.state.LeftBehind, leftBehind...)
	return after, nil
}

// clearFormer deletes the carried drafts where they only change their path. On another branch they are left behind.
func (r *run) clearFormer(ctx context.Context, commit *gh.Commit, s shelf) (leftBehind []store.Blobs, err error) {
	for name, blobs := range s.former {
		if _, clashes := s.clashing[name]; clashes || r.state.Location.Branch != s.at.Branch {
			leftBehind = append(leftBehind, blobs)
		} else if _, err := r.files.stage(ctx, commit, r.state.Location, name, blobs, draft.Files{}); err != nil {
			return nil, err
		}
	}
	return leftBehind, nil
}

func (r *run) push(ctx context.Context, commit gh.Commit, changed []string) (string, error) {
	const mostNamed = 4
	if err := r.env.Pacer(r.project.Installation).Commit(ctx, r.project.ID); err != nil {
		return "", err
	}
	subject := "Update the release notes"
	if n := len(changed); n > 0 && n <= mostNamed {
		subject += " of " + strings.Join(changed, ", ")
	}
	commit.Message = commitMessage(r.project, subject)
	head, err := r.github.Commit(ctx, withReadme(commit))
	if err != nil {
		return "", explainRefusal(err, commit.Branch)
	}
	zerolog.Ctx(ctx).Info().Strs("releases", changed).Str("commit", head).Msg("Committed the drafts")
	return head, nil
}

func withReadme(commit gh.Commit) gh.Commit {
	if commit.Parent == "" {
		commit.Write = append(commit.Write, gh.FileContent{Path: "README.md", Content: []byte(readme)})
	}
	return commit
}

// commitMessage keeps CI off a branch without code. On a line that mark would also stop the workflows of a tag.
func commitMessage(project work.Project, subject string) string {
	if project.IsLine(project.Config.Draft.Branch) {
		return subject
	}
	return subject + " [skip ci]"
}

func explainRefusal(err error, branch string) error {
	if !gh.IsRefusal(err) {
		return err
	}
	return queue.Refused(fmt.Errorf("the notes are waiting, as GitHub refuses to let relnote write to the branch %s; "+
		"if a ruleset or branch protection covers it, add the App to the bypass list: %w", branch, err))
}

// reportBroken puts a failing check on the commit in which a draft is first found broken, where its editor will see it.
func (r *run) reportBroken(ctx context.Context, at location, broken map[string]error) error {
	var problems []message.BrokenDraft
	isNews := false
	for _, name := range slices.Sorted(maps.Keys(broken)) {
		problem := brokenDraft(at, name, broken[name])
		problems = append(problems, problem)
		if r.releases[name].Problem != problem.String() {
			isNews = true
			zerolog.Ctx(ctx).Warn().Str("release", name).Msg("Leaving a draft alone until it is mended: " + problem.String())
		}
	}
	if !isNews || r.state.Head == "" {
		return nil
	}
	_, err := r.github.Write(ctx, r.github.CreateCheckRun(gh.CheckRun{Check: message.BrokenDrafts(problems), Commit: r.state.Head, ExternalID: "drafts"}))
	return err
}

func brokenDraft(at location, name string, err error) message.BrokenDraft {
	problem := message.BrokenDraft{Path: at.markdown(name), Line: 1, Reason: err.Error()}
	if broken, ok := errors.AsType[*draft.BrokenError](err); ok {
		problem.Line, problem.Reason = max(1, broken.Line), broken.Reason
		if broken.File == draft.JSONFile {
			problem.Path = at.json(name)
		}
	}
	return problem
}
