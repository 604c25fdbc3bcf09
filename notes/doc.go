// Package notes reads, judges and renders the release notes of pull requests. It does no I/O.
//
// A note is a fenced block in a pull request's description:
//
//	```release-note
//	Exports keep their column order.
//	```
//
// [Parse] reads a description into a [Body]. [Judge] holds that body and the pull request's labels
// against a project's [Rules] and returns a [Result]. [NewRecord] turns a result into a [Record] in
// the schema of Kubernetes' release notes, and [Render] writes records as a changelog.
package notes
