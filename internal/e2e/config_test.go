package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/config"
	"relnote/internal/standin"
)

func TestHowAFailureIsReported(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("report: check")
		pr := w.open("")
		w.fails(pr)
		assert.Empty(t, pr.AppComments())

		w.configure("report: comment")
		pr = w.open("")
		assert.Empty(t, pr.Checks())
		assert.Len(t, pr.AppComments(), 1)

		w.configure("\ufeffenforce: false\r\n")
		w.concludes(w.open(""), "neutral")
	})
}

func TestADisabledRepositoryIsLeftAloneAndCatchesUpLater(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("enabled: false")
		pr := w.open("/kind bug")
		w.fix("Fixed a crash.")
		assert.Empty(t, pr.Checks())
		assert.Empty(t, pr.Labels())
		assert.Empty(t, w.shelf())

		w.configure("enabled: true")
		w.fails(pr)
		assert.Equal(t, shelf{next: {2}}, w.shelf())
	})
}

func TestAChangedConfigurationRejudgesOpenPullRequests(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		noKind, none := w.open(block("Fixed a crash.")), w.open(block("NONE"))
		w.configure("kinds: {required: with-note}")
		w.fails(noKind)
		w.passes(none)
		assert.Empty(t, none.AppComments())

		w.configure("kinds: {required: never}")
		w.passes(noKind)
	})
}

func TestCommandsCanBeTurnedOff(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("commands: false")
		pr := w.open("/kind bug\n" + block("Fixed a crash."))
		w.comment(pr, maintainer, "/kind feature")
		assert.Empty(t, pr.Labels())
		assert.NotContains(t, w.fails(pr), "/kind")
	})
}

func TestTheTitleCanStandInForTheNote(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("fallback: title")
		pr := w.propose(standin.Proposal{Title: "Fix a crash", Labels: []string{"kind/bug"}})
		pr.Retitle(contributor, "Fix a crash on start")
		w.Settle()
		assert.Contains(t, w.passes(pr), "Fix a crash on start")

		w.merge(pr)
		pr.Retitle(contributor, "Planted")
		w.loseDatabase()
		assert.Equal(t, "Fix a crash on start", w.records(next)[pr.Number].Text)
		assert.NotContains(t, w.draft(next), "Planted")
	})
}

func TestExemptions(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure(`exempt: {authors: [importer], labels: [skip-changelog], paths: ["docs/**"]}`)
		w.passes(w.propose(standin.Proposal{Author: "importer"}))
		w.fails(w.propose(standin.Proposal{Author: "dependabot[bot]"}))

		labelled := w.open("")
		labelled.Label(maintainer, "skip-changelog")
		w.Settle()
		w.passes(labelled)

		pages := standin.Files{}
		for _, name := range numbered("docs/guide/%03d.md", 150) {
			pages[name] = name
		}
		docs := w.propose(standin.Proposal{Files: pages})
		w.passes(docs)
		w.merge(docs)
		assert.Empty(t, w.attention(next))

		for name := range pages {
			pages[name] = "changed"
		}
		mixed := w.propose(standin.Proposal{Files: pages})
		mixed.Push(contributor, standin.Files{"main.go": "package main"}) // listed after the first hundred
		w.Settle()
		w.fails(mixed)
	})
}

func TestAProjectsOwnKindsAndGroups(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure(`
kinds:
  prefix: "type: "
  aliases: {vulnerability: security}
  sections: [{title: Security, kinds: [security]}, {title: Fixes, kinds: [bug]}]
groups: {prefix: team/, title: Team}`)
		w.fails(w.open(block("Added exports."), "kind/feature"))
		hole := w.merge(w.open(block("Closed a hole."), "vulnerability", "team/storage"))
		crash := w.merge(w.open("/kind bug\n" + block("Fixed a crash.")))

		assert.Equal(t, "Security", headingOf(w.draft(next), hole))
		assert.Equal(t, "Fixes", headingOf(w.draft(next), crash))
		assert.Contains(t, w.draft(next), "[Team Storage]")
	})
}

func TestTheKubernetesPreset(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("preset: kubernetes")
		pr := w.open("")
		assert.Equal(t, []string{"do-not-merge/release-note-label-needed", "needs-kind"}, pr.Labels())

		w.comment(pr, contributor, "/kind bug\n/release-note-none")
		assert.Equal(t, []string{"kind/bug", "release-note-none"}, pr.Labels())

		w.edit(pr, contributor, block("Removed `--old`. Action required: use `--new`."))
		assert.Equal(t, []string{"kind/bug", "release-note-action-required"}, pr.Labels())

		w.edit(pr, contributor, block("Fix a crash."))
		assert.Equal(t, []string{"kind/bug", "release-note"}, pr.Labels())
		assert.Contains(t, w.passes(pr), "Fixed a crash.", "advice in the past tense")

		pr.Unlabel(maintainer, "release-note")
		w.Settle()
		assert.Equal(t, []string{"kind/bug", "release-note"}, pr.Labels())

		w.tag(next, w.merge(pr).MergeCommit())
		require.Len(t, w.repo.Pulls(), 2)
		assert.Contains(t, w.repo.Pull(2).Changes()["CHANGELOG/CHANGELOG-1.5.md"], "Fix a crash.")
	})
}

func TestAdviceFailsTheCheckOnlyWhereItIsEnforced(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		const misspelled = "Fixed a crash when clients recieve a 503." //nolint:misspell // for the rule to find
		pr := w.open(block(misspelled), "kind/bug")
		assert.Contains(t, w.passes(pr), "clients receive a 503")
		assert.Empty(t, pr.AppComments())

		w.configure("style: {enforce: [spelling]}")
		assert.Contains(t, w.fails(pr), "clients receive a 503")
		w.passes(w.open(block("fixed a crash"), "kind/bug"))

		w.merge(pr)
		assert.Contains(t, w.draft(next), misspelled, "advice changes no note, and loses none")
	})
}

func TestTheOwnersConfigurationIsTheDefault(t *testing.T) {
	run(t, func(_ *testing.T, w *world) {
		pr := w.open(block("Fixed a crash."))
		w.beside("example/.github").configure("kinds: {required: never}")
		w.passes(pr)

		w.configure("report: both") // the two are never merged
		w.fails(pr)
	})
}

func TestAPullRequestsOwnConfigurationIsCheckedButNotObeyed(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fails(w.propose(standin.Proposal{Files: standin.Files{config.Path: "enforce: false"}}))

		pr := w.open(block("NONE"), "kind/cleanup")
		pr.Push(contributor, standin.Files{config.Path: "enforce: true\nreprot: check\n"})
		w.Settle()
		assert.Contains(t, w.fails(pr), `"report"`)
		check, _ := pr.Check()
		require.Len(t, check.Annotations, 1)
		assert.Equal(t, 2, check.Annotations[0].Line)

		pr.Push(contributor, standin.Files{config.Path: "report: check\n"})
		w.Settle()
		w.passes(pr)
	})
}

func TestUnderABrokenConfigurationChecksGoOnAndDraftsWait(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("kinds: {required: never}")
		w.configure("kinds: {required: nevr}")
		w.loseDatabase()

		pr := w.open(block("Fixed a crash."))
		assert.Contains(t, w.passes(pr), config.Path)
		w.merge(pr)
		assert.Empty(t, w.shelf())

		w.configure("kinds: {required: never}")
		assert.Equal(t, shelf{next: {1}}, w.shelf())
	})
}

func TestContributorsAreThanked(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed a crash.")
		plain := w.draft(next)
		w.configure("draft: {contributors: true}")
		w.merge(w.repo.Open(standin.Proposal{Author: "newcomer", Body: block("Added exports.")}))

		_, thanks, _ := strings.Cut(w.draft(next), "## Contributors")
		assert.Contains(t, thanks, "@contributor")
		assert.Contains(t, thanks, "@newcomer")
		assert.NotContains(t, plain, "## Contributors")
	})
}

func TestDraftsAreCarriedToANewPlace(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed a crash.")
		w.rewrite(next, "Fixed a crash.", "Reworded.")
		edited := w.draft(next)

		w.configure(`draft: {path: "docs/{release}/notes.md"}`)
		assert.Equal(t, edited, w.file("docs/v1.5.0/notes.md"))
		assert.Empty(t, w.shelf(), "nothing is left at the old path")

		w.configure(`draft: {branch: notes, path: "docs/{release}/notes.md"}`)
		w.draftsBranch = "notes"
		w.tag("v1.4.1", w.fix("Fixed a leak.").MergeCommit())
		w.loseDatabase()
		w.fix("Fixed a hang.")

		assert.Contains(t, w.file("docs/v1.4.1/notes.md"), "Reworded.")
		assert.Equal(t, []int{1, 2}, listedIn(w.file("docs/v1.4.1/notes.md")))
		assert.Equal(t, []int{3}, listedIn(w.file("docs/v1.5.0/notes.md")))
		assert.Contains(t, w.file("docs/v1.5.0/notes.json"), "Fixed a hang.")
	})
}

func TestDraftsCanLiveOnTheDefaultBranch(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.configure("draft: {branch: main}")
		w.draftsBranch = "main"
		readme := w.file("README.md")
		w.fix("Fixed a crash.")
		w.tag(next, "main")
		w.fix("Fixed a leak.")

		assert.Equal(t, shelf{next: {1}, "v1.6.0": {2}}, w.shelf())
		assert.Equal(t, readme, w.file("README.md"))
		assert.Empty(t, w.repo.Head("relnote/drafts"))
	})
}
