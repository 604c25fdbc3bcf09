package drafts

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"relnote/internal/draft"
	"relnote/internal/gh"
	"relnote/internal/job"
	"relnote/internal/queue"
	"relnote/internal/release"
	"relnote/internal/store"
	"relnote/internal/work"
)

// maxReleaseBody is the most characters that GitHub takes.
const maxReleaseBody = 125_000

// noteReleases adds new GitHub Releases to what waits for its draft.
func (r *run) noteReleases() {
	for _, published := range r.news.published {
		if r.project.Config.Publish.GitHubRelease && !slices.Contains(r.state.Releases, published.Published) {
			r.state.Releases = append(r.state.Releases, published.Published)
		}
	}
}

// noteChangelogs does the same for tags. At first sight the latest may have come while relnote had no index.
func (r *run) noteChangelogs(newTags []release.Release) {
	if r.project.Config.Publish.Changelog == "" {
		return
	}
	for i, tag := range r.layout.Tags {
		isNew := slices.Contains(newTags, tag) || r.isAnnounced(tag) || !r.state.Seen && i == len(r.layout.Tags)-1
		if isNew && !slices.Contains(r.state.Changelogs, tag.Name) {
			r.state.Changelogs = append(r.state.Changelogs, tag.Name)
		}
	}
}

func (r *run) isAnnounced(tag release.Release) bool {
	return r.news.pushes[tagsPrefix+tag.Ref.Name] != nil
}

func (r *run) awaitsRelease(name string) bool {
	return slices.ContainsFunc(r.state.Releases, func(p job.Published) bool { return p.Tag == r.state.TagPrefix+name })
}

// publish hands complete drafts to jobs of their own, whose failures hold back no note. A broken draft keeps waiting.
func (r *run) publish(ctx context.Context) error {
	var marks []queue.Mark
	var releases []job.Published
	var changelogs []string
	for _, published := range r.state.Releases {
		markdown, ready, err := r.releaseBody(ctx, published.Tag)
		switch {
		case err != nil:
			return err
		case !ready:
			releases = append(releases, published)
		case markdown != "":
			marks = append(marks, job.PublishHint{Origin: r.project.Origin(), Markdown: markdown}.MarkRelease(published.ID))
		}
	}
	for _, name := range r.state.Changelogs {
		markdown, ready, err := r.markdown(ctx, name)
		switch path := r.project.Config.Publish.Changelog; {
		case err != nil:
			return err
		case !ready:
			changelogs = append(changelogs, name)
		case markdown != "" && path != "":
			marks = append(marks, job.PublishHint{Origin: r.project.Origin(), Markdown: markdown, Path: release.Expand(path, name)}.MarkChangelog(name))
		}
	}
	if err := r.env.Queue.Mark(ctx, marks...); err != nil {
		return err
	}
	r.state.Releases, r.state.Changelogs = releases, changelogs
	return nil
}

func (r *run) markdown(ctx context.Context, name string) (markdown string, ready bool, err error) {
	files, err := r.files.draft(ctx, store.Blobs{Markdown: r.releases[name].Blobs.Markdown})
	return strings.TrimPrefix(string(files.Markdown), "\ufeff"), r.releases[name].Problem == "", err
}

func (r *run) releaseBody(ctx context.Context, tag string) (body string, ready bool, err error) {
	name, _, prerelease, isVersion := release.SchemeOf(r.project.Config).Tag(tag)
	i := slices.IndexFunc(r.state.Tags, func(ref gh.Ref) bool { return ref.Name == tag })
	switch {
	case !isVersion:
		return "", true, nil
	case i < 0: // the tag's own event, or a sweep, comes back to it
		return "", false, nil
	case prerelease == "":
		body, ready, err = r.markdown(ctx, name)
	default:
		body, name, ready, err = r.prereleaseBody(ctx, r.state.Tags[i])
	}
	return draft.Clip(body, maxReleaseBody, URL(r.project, name)), ready, err
}

// prereleaseBody returns the entries that are new since the tag before, and the draft that they are from.
func (r *run) prereleaseBody(ctx context.Context, tag gh.Ref) (body, name string, ready bool, err error) {
	var commits gh.Commits
	if before, ok := r.layout.Before(tag.Name); ok {
		commits, err = r.github.Between(ctx, before.Commit, tag.Commit)
	} else {
		commits, err = r.github.History(ctx, tag.Commit, maxHistory)
	}
	if err != nil {
		return "", "", false, err
	}
	inRange := map[string]bool{}
	for _, id := range commits.IDs {
		inRange[id] = true
	}
	var excerpts []string
	for _, row := range slices.SortedFunc(maps.Values(r.releases), func(a, b store.Release) int { return b.Version.Compare(a.Version) }) {
		if row.Problem != "" && !row.Tagged {
			return "", "", false, nil
		}
		numbers := slices.DeleteFunc(slices.Clone(row.Listed), func(n int) bool { return !inRange[r.ledger.Pulls[n].Commit] })
		if len(numbers) == 0 {
			continue
		}
		d, err := r.files.open(ctx, r.project, row.Blobs)
		if err != nil {
			return "", "", false, err
		}
		excerpts, name = append(excerpts, d.Excerpt(numbers)), row.Name
	}
	return strings.Join(excerpts, "\n"), name, true, nil
}

// URL is the address of a release's draft on GitHub.
func URL(project work.Project, name string) string {
	at := locationOf(project.Config)
	return project.URL + (&url.URL{Path: "/blob/" + at.Branch + "/" + at.markdown(name)}).EscapedPath()
}
