// Package e2e tests relnote from the outside: people act in the GitHub stand-in, the
// real server hears of it and answers through the real client, and the tests look at
// what the stand-in then holds. Every test runs on SQLite and on PostgreSQL.
//
// The long chaos run, and another seed for it or for the random histories:
//
//	go test ./internal/e2e -run Chaos -chaos.pulls 1000
//	go test ./internal/e2e -run 'Chaos|RandomHistories' -seed 7
package e2e
