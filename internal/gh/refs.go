package gh

import (
	"context"
	"slices"

	"relnote/internal/release"
)

// Ref is a branch or tag and its commit.
type Ref = release.Ref

type gitObject struct {
	OID    string
	Target *gitObject // of an annotated tag
}

func (o gitObject) commit() string {
	if o.Target != nil {
		return o.Target.commit()
	}
	return o.OID
}

type ref struct {
	Name   string
	Target gitObject
}

func (r ref) peeled() Ref { return Ref{Name: r.Name, Commit: r.Target.commit()} }

func peel(refs []ref) []Ref {
	peeled := make([]Ref, len(refs))
	for i, r := range refs {
		peeled[i] = r.peeled()
	}
	return peeled
}

func (r *Repo) refPages(ctx context.Context, prefix, search string) func(string) (List[ref], error) {
	return func(cursor string) (List[ref], error) {
		reply, err := query[inRepository[paged[ref]]](ctx, r.Client, "refs", struct {
			repoInput
			Prefix string `json:"prefix"`
			Search string `json:"search,omitempty"`
			Cursor string `json:"cursor,omitempty"`
		}{r.input(), prefix, search, cursor})
		return reply.Repository.Page, err
	}
}

// Tags returns every tag. It makes no request where the snapshot's newest tags,
// with those known from before, add up to the count.
func (r *Repo) Tags(ctx context.Context, s Snapshot, known []Ref) ([]Ref, error) {
	if len(s.NewestTags) >= s.TagCount {
		return s.NewestTags, nil
	}
	tags := slices.Clone(s.NewestTags)
	for _, tag := range known {
		if !slices.ContainsFunc(s.NewestTags, func(newer Ref) bool { return newer.Name == tag.Name }) {
			tags = append(tags, tag)
		}
	}
	if len(tags) == s.TagCount {
		return tags, nil
	}
	var all List[ref]
	all.PageInfo.HasNextPage = true
	err := all.complete(r.refPages(ctx, "refs/tags/", ""))
	return peel(all.Nodes), err
}

// Resolve returns the commit of a tag, branch or SHA, or "" if there is none.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	reply, err := query[inRepository[struct{ Target gitObject }]](ctx, r.Client, "revision", struct {
		repoInput
		Revision string `json:"revision"`
	}{r.input(), revision})
	return reply.Repository.Target.commit(), err
}

// Containment asks whether a tag contains a commit.
type Containment struct{ Tag, Commit string }

// Contain answers each question.
func (r *Repo) Contain(ctx context.Context, questions []Containment) ([]bool, error) {
	return r.compareTags(ctx, questions, "BEHIND")
}

// Containing returns those of the tags that contain the commit, in the order given.
func (r *Repo) Containing(ctx context.Context, tags []string, commit string) ([]string, error) {
	return r.filterTags(ctx, tags, commit, "BEHIND")
}

// ContainedIn returns those of the tags that the commit contains, in the order given.
func (r *Repo) ContainedIn(ctx context.Context, tags []string, commit string) ([]string, error) {
	return r.filterTags(ctx, tags, commit, "AHEAD")
}

func (r *Repo) filterTags(ctx context.Context, tags []string, commit, status string) ([]string, error) {
	questions := make([]Containment, len(tags))
	for i, tag := range tags {
		questions[i] = Containment{tag, commit}
	}
	answers, err := r.compareTags(ctx, questions, status)
	var matching []string
	for i, yes := range answers {
		if yes {
			matching = append(matching, tags[i])
		}
	}
	return matching, err
}

// compareTags reports for each commit whether it is at its tag, or has the given status against it.
func (r *Repo) compareTags(ctx context.Context, questions []Containment, status string) ([]bool, error) {
	const comparisonsARequest = 25 // each walks history on GitHub's side
	var answers []bool
	for batch := range slices.Chunk(questions, comparisonsARequest) {
		reply, err := query[inRepository[aliased[struct{ Compare struct{ Status string } }]]](ctx, r.Client, "contains", struct {
			repoInput
			Questions []Containment `json:"-"`
		}{r.input(), batch})
		if err != nil {
			return nil, err
		}
		for i := range batch {
			got := reply.Repository.at(i).Compare.Status
			answers = append(answers, got == status || got == "IDENTICAL")
		}
	}
	return answers, nil
}
