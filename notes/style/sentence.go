package style

import (
	"fmt"
	"strings"
)

var (
	isSelf       = wordSet(`pr mr commit change patch changeset`)
	isOpenerLead = wordSet(`in with after`)
)

// opener removes "This PR" where what is left still reads as a note.
func opener(n *note) (string, []edit) {
	p := n.opening.afterLabel()
	length, named := selfReference(p)
	if length == 0 {
		return "", nil
	}
	rest, adverbial := p[length:], p[0].lower != "this"
	if w := rest.at(0).lower; w == "will" || w == "also" || adverbial && (w == "we" || w == "i") {
		rest, adverbial = rest[1:], false
	}
	head := rest.at(0)
	if isAdverb(head) {
		head = rest.at(1)
	}
	v, isVerb := head.verb()
	isVerb = isVerb && (v.form == third || v.form == past || len(rest) < len(p)-length) ||
		named && head.plain() && strings.HasSuffix(head.lower, "s") && !isFinite(head.lower)
	message := fmt.Sprintf(`Leave out "%s" and start with what changed.`,
		strings.Join(strings.Fields(n.text[p[0].start:p[length-1].end()]), " "))
	switch {
	case len(rest) > 1 && rest[0].plain() && p[0].lead == "" && (isVerb && !adverbial || adverbial && p[length-1].trail == ","):
		return message, []edit{{p[0].start, rest[0].start + 1, inCaseOf(p[0].text, rest[0].text[:1])}}
	case named && (p[length-1].lower == "pr" || adverbial || isFinite(head.lower) || isVerb):
		return message, nil
	}
	return "", nil
}

// selfReference counts the words of "This", "This PR" or "With this pull request" at the start.
func selfReference(p paragraph) (length int, named bool) {
	if isOpenerLead(p.at(0).lower) {
		length++
	}
	if this := p.at(length); this.lower != "this" || !this.prose || this.quoted || this.trail != "" {
		return 0, false
	}
	switch noun := p.at(length + 1).lower; {
	case isSelf(noun):
		return length + 2, true
	case (noun == "pull" || noun == "merge") && p.at(length+2).lower == "request":
		return length + 3, true
	case length == 0:
		return 1, false
	}
	return 0, false
}

// isLowerCaseName has tools whose names keep their small letter at the start of a sentence.
var isLowerCaseName = wordSet(`etcd containerd runc crun systemd cgroup cgroups iptables nftables ipvs klog kustomize
	apiserver apimachinery pnpm yarn pip curl git nginx webpack eslint pytest gofmt rsync sudo minikube`)

func capital(n *note) (string, []edit) {
	first, next := n.opening.at(0), n.opening.at(1)
	if !first.plain() || isUpper(first.text[0]) || first.lead != "" || len(n.opening.afterLabel()) != len(n.opening) {
		return "", nil
	}
	// An unknown word before "now" or a flag is most likely a program.
	runs := !strings.HasSuffix(first.text, "s") && (next.lower == "now" || next.lower == "no" || strings.HasPrefix(next.text, "-"))
	isName := isLowerCaseName(first.text) || strings.HasPrefix(first.text, "kube") || strings.HasSuffix(first.text, "ctl") ||
		!strings.ContainsAny(first.text, "aeiouy") || runs && !isEnglishWord(first.text)
	if isName {
		return "", nil
	}
	return "Start with a capital letter.", []edit{first.becomes(upperFirst(first.text))}
}

func period(n *note) (string, []edit) {
	last := n.closing.at(len(n.closing) - 1)
	// A period would be copied along with a bare URL.
	bareURL := isURL(last.lower) && last.trail == "" && !strings.ContainsAny(last.text[len(last.text)-1:], ")`>")
	if len(n.closing) < 2 || last.text == "" || bareURL || strings.ContainsAny(last.trail, ".!?:;,") {
		return "", nil
	}
	c := last.text[len(last.text)-1]
	if !isLower(c) && !isUpper(c) && strings.IndexByte("0123456789`)]%+", c) < 0 && !strings.HasSuffix(last.text, "”") {
		return "", nil
	}
	end := last.end() + len(last.trail)
	return "End with a period.", []edit{{end, end, "."}}
}
