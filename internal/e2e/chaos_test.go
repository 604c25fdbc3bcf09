package e2e

import (
	"context"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"relnote/internal/database"
	"relnote/internal/database/dbtest"
	"relnote/internal/stage"
	"relnote/internal/standin"
)

var chaosPulls = flag.Int("chaos.pulls", 60, "pull requests of the chaos run")

const (
	// The seed decides what people do and which replica dies when. Which request a fault hits depends on timing too.
	chaosActGap       = 20 * time.Millisecond
	chaosActsPerKill  = 40
	chaosActsWhenDown = 8
	chaosOpenAtOnce   = 15
	chaosRecovery     = 5 * time.Minute
)

// TestChaos runs pull requests' lives against three real replicas on PostgreSQL, while
// these are killed, deliveries are dropped, doubled and reordered, and one request in ten fails.
func TestChaos(t *testing.T) {
	t.Parallel()
	location := dbtest.Postgres(t)
	hub, err := standin.Start()
	require.NoError(t, err)
	t.Cleanup(hub.Close)
	c := &chaos{t: t, dice: rand.New(rand.NewPCG(*seed, 0)), hub: hub, repo: createRepo(t, hub, "example/widget"), release: next, want: shelf{}}
	hub.Install("example")
	c.fleet = startFleet(t, hub, location)
	c.db, err = database.Open(t.Context(), location)
	require.NoError(t, err)
	defer c.db.Close()
	c.awaitRest()

	hub.SetParallel(4)
	hub.SetLatency(5 * time.Millisecond) // so that a kill finds requests under way
	hub.SetDeliveryFaults(standin.DeliveryFaults{Seed: *seed, Drop: 0.1, Double: 0.1, Reorder: 0.3})
	hub.FailRandomly(0.1, *seed)
	began := time.Now()
	c.play()
	played := time.Now()

	// Requests go on failing. What was dropped last waits for a sweep, which a restart brings forward.
	hub.SetDeliveryFaults(standin.DeliveryFaults{})
	require.NoError(t, hub.Settle(t.Context()))
	c.restart(0)
	c.awaitRest()
	c.check()
	t.Logf("%d pull requests, %d kills, %d deliveries, %d requests; played for %.0f s, at rest %.0f s later",
		len(c.lives), c.kills, len(hub.Deliveries()), len(hub.Requests()), played.Sub(began).Seconds(), time.Since(played).Seconds())
}

type chaos struct {
	t     *testing.T
	dice  *rand.Rand
	hub   *standin.Hub
	repo  *standin.Repo
	fleet *fleet
	db    *database.DB
	kills int

	lives   []*life
	release string // that of a merge now
	want    shelf
}

// life is a pull request and what people have yet to do to it.
type life struct {
	pr     *standin.Pull
	note   string
	passes bool
	acts   []func()
}

func (c *chaos) play() {
	var open []*life
	for act := 1; len(c.lives) < *chaosPulls || len(open) > 0; act++ {
		if len(open) < chaosOpenAtOnce && len(c.lives) < *chaosPulls {
			open = append(open, c.begin())
		} else {
			l := pick(c.dice, open)
			l.acts[0]()
			l.acts = l.acts[1:]
			assert.LessOrEqual(c.t, len(l.pr.AppComments()), 1, "comments on #%d", l.pr.Number)
			open = slices.DeleteFunc(open, func(l *life) bool { return len(l.acts) == 0 })
		}
		switch act % chaosActsPerKill {
		case 0:
			c.fleet.kill(c.dice.IntN(len(c.fleet.replicas)))
			c.kills++
		case chaosActsWhenDown:
			c.revive()
		}
		time.Sleep(chaosActGap)
	}
	c.revive()
}

func (c *chaos) revive() {
	for i := range c.fleet.replicas {
		if c.fleet.replicas[i].process == nil {
			c.fleet.start(i)
		}
	}
}

func (c *chaos) restart(i int) {
	c.fleet.kill(i)
	c.kills++
	c.revive()
}

// begin opens a bare pull request, and plans the rest of its life. Halfway, a release is tagged.
func (c *chaos) begin() *life {
	if len(c.lives) == *chaosPulls/2 {
		c.repo.Tag(maintainer, next, "main")
		c.release = "v1.6.0"
	}
	pr := c.repo.Open(standin.Proposal{Fork: true})
	l := &life{pr: pr, note: fmt.Sprintf("Fixed bug %d.", pr.Number), passes: true}
	commander := pick(c.dice, []string{contributor, triager})
	l.acts = []func(){
		func() { pr.Edit(contributor, block(l.note)) },
		func() { pr.Comment(commander, "/kind bug") },
		func() { pr.Push(contributor, nil) },
	}
	c.dice.Shuffle(len(l.acts), func(i, j int) { l.acts[i], l.acts[j] = l.acts[j], l.acts[i] })
	switch method := pick(c.dice, []standin.Method{standin.Squash, standin.MergeCommit, standin.Rebase}); c.dice.IntN(6) {
	case 0: // stays open
	case 1:
		l.passes, l.acts = false, append(l.acts, func() { pr.Edit(contributor, block("TODO")) })
	default:
		l.acts = append(l.acts, func() {
			pr.Merge(maintainer, method)
			c.want[c.release] = append(c.want[c.release], pr.Number)
			slices.Sort(c.want[c.release])
		})
	}
	c.lives = append(c.lives, l)
	return l
}

// awaitRest also waits out long back-offs, until no job is left but the next sweep.
func (c *chaos) awaitRest() {
	ctx, cancel := context.WithTimeout(c.t.Context(), chaosRecovery)
	defer cancel()
	for {
		require.NoError(c.t, stage.Settle(ctx, c.hub, c.db))
		var left string
		err := c.db.QueryRow(c.t.Context(), "SELECT key || ': ' || error FROM queue_jobs WHERE since <= $1", c.db.Now().UnixMilli()).Scan(&left)
		if errors.Is(err, sql.ErrNoRows) {
			break
		}
		require.NoError(c.t, errors.Join(err, ctx.Err()), left)
		time.Sleep(chaosActGap)
	}
	require.NoError(c.t, stage.Settle(ctx, c.hub, c.db))
}

func (c *chaos) check() {
	t, files := c.t, c.repo.Files("relnote/drafts")
	assert.Equal(t, c.want, shelfOf(files), "each note once, in its release")
	drafts := files[draftPath(next)] + files[draftPath("v1.6.0")]
	assert.Zero(t, strings.Count(drafts, "Uncategorized"), "headings for notes without a kind")
	for _, l := range c.lives {
		pr, comments, conclusion := l.pr, 0, "success"
		if !l.passes {
			comments, conclusion = 1, "failure"
		}
		assert.Len(t, pr.AppComments(), comments, "comments on #%d, which is %s", pr.Number, pr.State())
		assert.Equal(t, []string{"kind/bug"}, pr.Labels(), "labels of #%d, which is %s", pr.Number, pr.State())
		if pr.State() == standin.Merged {
			assert.Equal(t, 1, strings.Count(drafts, fmt.Sprintf("- %s ([#%d]", l.note, pr.Number)), l.note)
			continue
		}
		check, _ := pr.Check()
		assert.Equal(t, conclusion, check.Conclusion, "the check of #%d", pr.Number)
	}
	assert.Empty(t, c.hub.Unserved())
	assert.Zero(t, strings.Count(c.fleet.log.String(), "panic"), "panics in the log")
}
