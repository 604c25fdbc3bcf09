package web

import "time"

// SetClock replaces the clock by which GitHub's answers on access age.
func (s *Site) SetClock(now func() time.Time) { s.guard.Now = now }
