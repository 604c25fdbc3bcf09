package queue

import (
	"cmp"
	"slices"
)

// Limits on the jobs that one replica runs at once.
const (
	maxRunning                   = 64
	maxPerInstallation           = 8
	maxBackground                = 16
	maxBackgroundPerInstallation = 2
	// The last places are kept for installations with no live job running, so
	// that a handful of slow ones cannot take them all.
	keptForNewcomers = 8
)

// lane is the work of one installation at one priority.
type lane struct {
	installation int64
	priority     Priority
}

// candidate is a job that is due.
type candidate struct {
	lane
	key   string
	runAt int64
}

// load counts running jobs.
type load struct {
	total, background int
	lanes             map[lane]int
}

func (l *load) add(to lane, n int) {
	l.total += n
	if to.priority == Background {
		l.background += n
	}
	if l.lanes == nil {
		l.lanes = map[lane]int{}
	}
	if l.lanes[to] += n; l.lanes[to] == 0 {
		delete(l.lanes, to)
	}
}

// admits reports whether one more job of this lane may start.
func (l *load) admits(to lane) bool {
	live, background := l.lanes[lane{to.installation, Live}], l.lanes[lane{to.installation, Background}]
	switch {
	case live+background >= maxPerInstallation:
		return false
	case to.priority == Live && live == 0:
		return l.total < maxRunning
	case to.priority == Background && (background >= maxBackgroundPerInstallation || l.background >= maxBackground):
		return false
	default:
		return l.total < maxRunning-keptForNewcomers
	}
}

// choose picks the candidates to start and adds them to the load: live work
// first, then the lane with the fewest running, then the longest wait.
func (l *load) choose(due []candidate) []candidate {
	var chosen []candidate
	for {
		due = slices.DeleteFunc(due, func(c candidate) bool { return !l.admits(c.lane) })
		if len(due) == 0 {
			return chosen
		}
		best := slices.MinFunc(due, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(l.lanes[a.lane], l.lanes[b.lane]), cmp.Compare(a.runAt, b.runAt))
		})
		l.add(best.lane, 1)
		chosen = append(chosen, best)
		due = slices.DeleteFunc(due, func(c candidate) bool { return c == best })
	}
}
