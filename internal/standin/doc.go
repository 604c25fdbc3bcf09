// Package standin is an in-memory stand-in for GitHub, served over loopback
// HTTP, for the demo, the tests, the benchmarks and the chaos run. It serves
// REST under /api/v3/, GraphQL at /api/graphql and a few web pages, and sends
// one App's signed webhooks.
//
//	hub, err := standin.Start()
//	defer hub.Close()
//	repo := hub.CreateRepo("example/widget")
//	repo.Grant("maintainer", standin.Write)
//	hub.Install("example")
//	// Start the App with hub.Env(), then:
//	hub.SetHookURL(appURL + "/api/github/hook")
//
//	pr := repo.Open(standin.Proposal{Author: "contributor", Body: body, Fork: true})
//	pr.Comment("contributor", "/kind bug")
//	check, ok := pr.Check()
//	pr.Merge("maintainer", standin.Squash)
//	text, ok := repo.File("relnote/drafts", "release-notes/v0.1.0.md")
//
// # People's acts
//
// The first argument of most acts is the login of whoever acts. Accounts exist
// once they are named, and a login that ends in "[bot]" is a bot. Acts are not
// checked against roles. One that cannot be done, such as merging twice, is a
// mistake in the script and panics.
//
//	Hub:  CreateRepo, CreateRepoWith, Install, Uninstall, Suspend, DeleteAccount, At
//	Repo: Grant, Revoke, Commit, Branch, ForcePush, DeleteBranch, Tag, AnnotatedTag,
//	      DeleteTag, Protect, Unprotect, CreateLabel, DeleteLabel, Open, Publish,
//	      EditRelease, Rename, Transfer, SetArchived, SetPrivate, SetDefaultBranch,
//	      SetInstalled, Delete
//	Pull: Edit, EraseHistory, Retitle, Retarget, SetDraft, Lock, Push, Label, Unlabel, Comment,
//	      EditComment, DeleteComment, Close, Reopen, Merge, Enqueue, Rerun, RerunSuite
//
// Each act takes a second, so the clock runs ahead of the real one when acts
// come faster than that. The App's writes take no time.
//
// # Looking
//
//	Hub:  Requests, ResetRequests, Unserved, Pending, Settle, Deliveries
//	Repo: File, Files, Log, Head, Check, Labels, Pull, Pulls, ReleaseBody,
//	      ForcePushes, EmptyCommits
//	Pull: Check, Checks, Comments, AppComments, Labels, Body, Title, State, Author,
//	      Head, MergeCommit, Changes, URL
//
// # Faults
//
//	Requests:   Intercept, Once, FailRandomly, SetLatency, Throttle, SetLag, RevokeTokens
//	Deliveries: Hold, Release, ReleaseReversed, Unheard, SetDeliveryFaults, DeliverTo,
//	            SetParallel, Redeliver
//	Set-up:     EditApp, EditInstallation, SetHookURL, SetPrivateMode
//
// Everything is safe for concurrent use. Webhooks go to loopback addresses only;
// one for any other host is listed as failed.
//
// # What it leaves out
//
// There is no GraphQL schema: a field is found to be unknown only when it is
// reached, and types and unknown arguments are not checked. Merges never
// conflict. Only the ids of blobs are the ones that Git would compute.
package standin
