// Package bench times the built binary from outside, against the GitHub stand-in on loopback.
// It holds only benchmarks, which read /proc and so need Linux. Each takes a fixed
// number of samples and reports their median, so one iteration is enough:
//
//	go test -run '^$' -bench . -benchtime 1x ./internal/bench
//
// RELNOTE_BENCH_BOT names a binary to time in place of a fresh build.
package bench
