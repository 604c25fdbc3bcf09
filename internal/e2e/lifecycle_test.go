package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/config"
	"relnote/internal/standin"
)

// remembered counts what the database holds of the world's repository, waiting work included.
func (w *world) remembered() int {
	n := w.rows(fmt.Sprintf("repositories WHERE id = %d", w.repo.ID))
	for _, table := range []string{"checked_pulls", "merged_pulls", "releases", "items"} {
		n += w.rows(fmt.Sprintf("%s WHERE repository = %d", table, w.repo.ID))
	}
	for _, table := range []string{"queue_jobs", "queue_hints"} {
		n += w.rows(fmt.Sprintf("%s WHERE key LIKE '%%/%d/%%'", table, w.repo.ID))
	}
	return n
}

func TestARepositoryThatLeavesIsForgotten(t *testing.T) {
	for name, leave := range map[string]func(*world){
		"uninstalled": func(w *world) { w.Hub.Uninstall("example") },
		"taken out":   func(w *world) { w.repo.SetInstalled(false) },
		"deleted":     func(w *world) { w.repo.Delete() },
		"transferred to an owner without the App": func(w *world) {
			w.repo.Transfer("elsewhere")
			w.Restart()
		},
		"uninstalled unheard": func(w *world) {
			w.Hub.Unheard(func() { w.Hub.Uninstall("example") })
			w.Restart()
		},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				other := w.beside("other/gadget")
				w.Hub.Install("other")
				w.open("")
				w.fix("Fixed a crash.")
				w.repo.Protect("*")
				w.fix("Left waiting.")
				assert.NotZero(t, w.remembered())

				leave(w)
				w.Settle()
				assert.Zero(t, w.remembered())

				other.fix("Fixed a leak.")
				assert.Equal(t, shelf{next: {1}}, other.shelf())
			})
		})
	}
}

func TestInstallingAgainGoesOnFromTheDrafts(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")
		w.Hub.Uninstall("example")
		w.fix("Fixed B.")
		w.tag(next, "main")
		w.fix("Fixed C.")
		w.install()

		assert.Equal(t, shelf{next: {1, 2}, "v1.6.0": {3}}, w.shelf())
		assert.Contains(t, w.draft(next), "Reworded.")
	})
}

func TestASuspendedInstallationCatchesUp(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.Hub.Suspend("example", true)
		pr := w.open("")
		w.fix("Fixed A.")
		w.Hub.Suspend("example", false)
		w.Settle()
		w.fails(pr)
		assert.Equal(t, shelf{next: {2}}, w.shelf())
	})
}

func TestARepositoryGoesOnUnderAnotherName(t *testing.T) {
	for name, move := range map[string]func(*world){
		"renamed":     func(w *world) { w.repo.Rename("gadget") },
		"transferred": func(w *world) { w.repo.Transfer("other") },
		"transferred, and the former owner uninstalls": func(w *world) {
			w.repo.Transfer("other")
			w.Hub.Uninstall("example")
		},
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, w *world) {
				w.Hub.Install("other")
				w.fix("Fixed A.")
				w.fix("Fixed B.")
				w.rewrite(next, "Fixed A.", "Reworded.")
				open := w.open("")

				move(w)
				successor := w.beside("example/widget")
				added := w.fix("Fixed C.")
				w.edit(open, contributor, "/kind bug\n"+block("Fixed D."))
				w.passes(open)
				assert.Empty(t, open.AppComments())
				assert.Equal(t, shelf{next: {1, 2, 4}}, w.shelf())

				w.loseDatabase()
				w.merge(open)
				assert.Equal(t, shelf{next: {1, 2, 3, 4}}, w.shelf())
				assert.Contains(t, w.draft(next), "Reworded.")
				assert.Contains(t, w.draft(next), w.entry(added, "Fixed C."))
				assert.Empty(t, successor.shelf())
			})
		})
	}
}

func TestAnArchivedRepositoryIsSkippedUntilItIsBack(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		var pr *standin.Pull
		w.Hub.Unheard(func() {
			pr = w.repo.Open(standin.Proposal{})
			w.fix("Fixed A.")
		})
		w.repo.SetArchived(true)
		w.cost(w.Restart)
		for _, request := range w.Hub.Requests() {
			assert.False(t, request.Write, request.String())
		}

		w.repo.SetArchived(false)
		w.Settle()
		w.fails(pr)
		assert.Equal(t, shelf{next: {2}}, w.shelf())
	})
}

func TestAnotherDefaultBranchBringsItsConfigurationAndNotes(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		w.fix("Fixed A.")
		w.branch("trunk", "main")
		w.repo.Commit(maintainer, "trunk", "Configure relnote", standin.Files{config.Path: "kinds: {required: never}"})
		w.merge(w.repo.Open(into("trunk", bugFix("Fixed B."))))
		open := w.propose(standin.Proposal{Base: "trunk", Body: block("Fixed C.")})
		w.fails(open)
		assert.Equal(t, shelf{next: {1}}, w.shelf())

		w.repo.SetDefaultBranch("trunk")
		w.Settle()
		assert.Contains(t, w.passes(open), next)
		w.merge(w.repo.Open(into("main", bugFix("No longer on a line."))))
		assert.Equal(t, shelf{next: {1, 2}}, w.shelf())
	})
}

func TestDeletedAccounts(t *testing.T) {
	run(t, func(t *testing.T, w *world) {
		drafted := w.fix("Fixed A.")
		w.rewrite(next, "Fixed A.", "Reworded.")
		pr := w.open(block("Fixed B."))
		pr.Comment(stranger, "/kind feature")
		w.Hub.DeleteAccount(contributor)
		w.Hub.DeleteAccount(stranger)
		w.loseDatabase()

		w.comment(pr, maintainer, "/kind bug")
		assert.Equal(t, []string{"kind/bug"}, pr.Labels())
		w.passes(pr)
		w.merge(pr)
		assert.Equal(t, shelf{next: {drafted.Number, pr.Number}}, w.shelf())
		assert.Equal(t, "ghost", w.records(next)[pr.Number].Author)
		assert.Contains(t, w.draft(next), "Reworded.")
	})
}
