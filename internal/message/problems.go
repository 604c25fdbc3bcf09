package message

import (
	"fmt"
	"slices"
	"strings"

	"relnote/config"
	"relnote/internal/verdict"
	"relnote/notes"
)

const maxKindsListed = 40

// problems says what fails the pull request, and how to mend each thing.
func (p *page) problems(v verdict.Verdict) {
	var last string
	for _, problem := range v.Problems {
		task := taskFor(problem.Rule)
		if task == last {
			continue
		}
		last = task
		p.say("### %s", capitalized(task))
		switch {
		case problem.Rule == notes.RuleMissingNote:
			p.missingNote(v)
		case problem.Rule == notes.RuleMissingKind:
			p.missingKind(v)
		case problem.Rule == verdict.RuleConfig:
			p.say("This pull request would leave %s invalid. Push a commit that fixes it:", code(config.Path))
			p.configProblems(v.ProposedConfig)
		case strings.HasPrefix(problem.Rule, verdict.RuleStylePrefix):
			p.say("This project requires these changes to the wording:")
			p.findings(v, true)
			p.improved(v)
		default:
			p.say("%s", echo(problem.Message))
		}
		if problem == lastNoteProblem(v) && problem.Rule != notes.RuleTooLong {
			p.say("In the description, the block should look like this:")
			p.paste(notes.Block{Text: notes.Sample})
		}
	}
	if slices.ContainsFunc(v.Problems, isAboutTheText) {
		p.say("To edit the description, open the **…** menu at its top right. Saving it checks the pull request again; no push is needed.")
	}
	if !v.Config.Enforce {
		p.say("In this repository that is advice, and does not block the merge.")
	}
}

// lastNoteProblem returns the last reason why the note is invalid, if it is.
func lastNoteProblem(v verdict.Verdict) (last notes.Problem) {
	for _, problem := range v.Result.Problems {
		if problem.Rule != notes.RuleMissingKind && problem.Rule != notes.RuleMissingNote {
			last = problem
		}
	}
	return last
}

func (p *page) missingNote(v verdict.Verdict) {
	p.say("A release note is a sentence or two that tells this project's users what changes for them. It goes into the changelog.")
	if len(v.PR.Body.Blocks) > 0 {
		p.say("The description has a release-note block, but it is empty. Write your note inside it, like this:")
	} else {
		p.say("Edit the pull request's description, paste this at the end, and replace its middle line:")
	}
	p.paste(notes.Block{Text: notes.Sample})
	switch {
	case slices.Contains(v.Result.Kinds, "deprecation"):
		p.say("Say what is deprecated and what to use instead.")
	case v.Config.Commands:
		p.say("If users will notice nothing, write `NONE` as the note, or comment `/release-note-none`.")
	default:
		p.say("If users will notice nothing, write `NONE` as the note.")
	}
	switch {
	case len(v.PR.Parents) > 0:
		p.say("A cherry-pick takes the note of the pull request that it picks, but that has none to give.")
	case len(v.PR.Body.Parents) > 0:
		p.say("A cherry-pick takes the note of the pull request that it picks only if that is in this repository and the pick goes into a release branch.")
	case len(v.PR.Body.Reverts) > 0:
		p.say("For a revert, `NONE` also withdraws the reverted note if that is not released yet.")
	}
}

func (p *page) missingKind(v verdict.Verdict) {
	rules := v.Config.Rules()
	kinds := rules.Kinds()
	if len(kinds) == 0 {
		return
	}
	example := kinds[max(0, slices.Index(kinds, "bug"))]
	var choices []string
	for _, kind := range first(kinds, maxKindsListed) {
		choices = append(choices, code(kind))
	}
	p.say("The kind says what sort of change this is, and decides its heading in the changelog. The kinds are %s.", list(choices))
	typed, label := code("release-note:"+example), code(rules.KindPrefix+example)
	if v.Config.Commands {
		p.say("To set one, write a comment such as %s. A maintainer can also add a label such as %s.", code("/kind "+example), label)
	} else {
		p.say("To set one, name it on the first line of your release-note block, as in %s. A maintainer can also add a label such as %s.", typed, label)
	}
}

func (p *page) configProblems(err *config.Error) {
	var items []string
	for _, problem := range err.Problems {
		items = append(items, fmt.Sprintf("Line %d: %s", problem.Line, echo(problem.Message)))
	}
	p.bullets(items)
}

func (p *page) configInForce(v verdict.Verdict) {
	if v.ConfigInForce == nil {
		return
	}
	p.say("### For maintainers: the configuration is invalid")
	p.say("The %s in force has errors. Until they are fixed, checks use the last valid configuration, and merged notes wait to be drafted.", code(config.Path))
	p.configProblems(v.ConfigInForce)
}

func (p *page) refusedLines(v verdict.Verdict) {
	if len(v.Refusals) > 0 {
		p.say("### Commands in the description that had no effect")
		p.refusals(v.Refusals)
	}
}

func isAboutTheText(problem notes.Problem) bool {
	return problem.Rule != verdict.RuleConfig && problem.Rule != notes.RuleMissingKind
}
