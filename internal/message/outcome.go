package message

import (
	"relnote/internal/verdict"
	"relnote/notes"
)

// outcome says what merging the pull request does to the drafts.
func (p *page) outcome(v verdict.Verdict) {
	switch {
	case v.Result.Verdict == notes.VerdictNote && v.Exempt != verdict.ExemptDrafts:
		p.preview(v)
	case v.Result.Verdict == notes.VerdictNone && len(v.Withdraws) > 0:
		p.say("This revert adds no entry. Merging it withdraws the entry of %s from the draft of %s, which is not released yet.",
			numbers(v.Withdraws), code(v.Release))
	case v.Exempt != verdict.NotExempt:
		p.say("This pull request needs no release note and no kind, because %s.", exemptionReason(v))
	case v.Result.Verdict == notes.VerdictNone && v.Pass():
		p.say("This pull request is marked as changing nothing for users, so it gets no entry in the release notes.")
	}
}

func exemptionReason(v verdict.Verdict) string {
	switch v.Exempt {
	case verdict.ExemptApp:
		return "relnote opened it"
	case verdict.ExemptDrafts:
		return "it edits the drafts"
	case verdict.ExemptAuthor:
		return "its author, " + code(v.Author) + ", is exempt"
	case verdict.ExemptLabel:
		return "one of its labels exempts it"
	}
	return "all the files that it changes are exempt"
}

func (p *page) preview(v verdict.Verdict) {
	rules, record := v.Config.Rules(), notes.NewRecord(v.Result, v.Source)
	if !v.Pass() {
		p.say("### Preview")
	}
	if heading := echo(rules.Heading(record)); v.Release != "" {
		p.say("Once merged, this entry will stand in the draft of %s, under **%s**:", code(v.Release), heading)
	} else {
		p.say("This entry will stand under **%s**:", heading)
	}
	// The text is cut before it is rendered, so that the entry stays well-formed.
	entry, cut := rules.Entry(record), false
	for len(notes.Defuse(entry)) > maxEntryBytes && len(record.Text) > maxEchoBytes {
		record.Text = clip(record.Text, len(record.Text)*2/3)
		entry, cut = rules.Entry(record), true
	}
	p.say("%s", entry)
	if cut {
		p.say("The preview is cut short. The draft gets the whole note.")
	}
	if v.Result.Inherited {
		p.say("The note comes from what this pull request cherry-picks. To word it differently, add a release-note block to the description.")
	}
	if v.Release == "" && v.Base != "" {
		p.say("%s is neither the default branch nor a release branch, so the note is drafted only once this pull request's merge commit "+
			"reaches one. If that branch is squashed on the way, repeat the note in the pull request that squashes it.", code(v.Base))
	}
}

// advice gives the remarks on wording that fail nothing.
func (p *page) advice(v verdict.Verdict) {
	enforced := 0
	for _, finding := range v.Findings() {
		if v.Enforced(finding) {
			enforced++
		}
	}
	if enforced == len(v.Findings()) {
		return
	}
	p.say("### Optional advice on the wording")
	p.findings(v, false)
	if enforced == 0 {
		p.improved(v)
	}
}

func (p *page) findings(v verdict.Verdict, enforced bool) {
	var items []string
	for _, finding := range v.Findings() {
		if v.Enforced(finding) == enforced {
			items = append(items, echo(finding.Message)+" ("+code(finding.Rule)+")")
		}
	}
	p.bullets(items)
}

func (p *page) improved(v verdict.Verdict) {
	switch blocks := v.Improved(); {
	case blocks == nil:
	case len(markdownOf(blocks)) > maxPasteBytes:
		p.say("The improved note is too long to show here; `bot lint` prints it.")
	default:
		p.say("You can paste this into the description, in place of the note:")
		p.paste(blocks...)
	}
}
