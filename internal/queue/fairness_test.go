package queue

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func many(kind string, installation int64, priority Priority, n int) (marks []Mark) {
	for i := range n {
		marks = append(marks, Mark{Key: fmt.Sprintf("%s/%d/%d", kind, installation, i), Installation: installation, Priority: priority})
	}
	return marks
}

func TestChooseSharesPlacesEvenly(t *testing.T) {
	var due []candidate
	for installation := range int64(14) {
		for i := range int64(20) {
			due = append(due, candidate{lane{installation, Live}, fmt.Sprint(installation, "/", i), installation*100 + i})
		}
		due = append(due, candidate{lane{installation, Background}, fmt.Sprint(installation), -1})
	}
	var l load
	assert.Len(t, l.choose(due), maxRunning-keptForNewcomers)
	for installation := range int64(14) {
		assert.Equal(t, 4, l.lanes[lane{installation, Live}])
	}
	due = nil
	for installation := range int64(50) {
		due = append(due, candidate{lane: lane{100 + installation, Live}})
	}
	assert.Len(t, l.choose(due), keptForNewcomers)
}

func TestBusyInstallationDelaysNoOther(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		mark(t, q, many("pr", 1, Live, 200)...)
		s := direct(t, q)
		var last call
		for range maxPerInstallation {
			last = s.next()
		}
		s.expectNothing(q)
		last.end <- nil
		s.next()
		s.expectNothing(q)
	})
}

func TestSweepsDelayNoLiveWork(t *testing.T) {
	each(t, func(t *testing.T, q *Queue) {
		mark(t, q, many("sweep", 0, Background, 5)...)
		s := direct(t, q)
		for range maxBackgroundPerInstallation {
			s.next()
		}
		s.expectNothing(q)
		for installation := range int64(20) {
			mark(t, q, many("sweep", installation+1, Background, 5)...)
		}
		for range maxBackground - maxBackgroundPerInstallation {
			s.next()
		}
		s.expectNothing(q)
		mark(t, q, Mark{Key: "pr/1"})
		assert.Equal(t, "pr/1", s.next().Key)
	})
}
