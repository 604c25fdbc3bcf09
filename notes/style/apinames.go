package style

import (
	"slices"
	"strings"
)

var (
	upperCamel = pattern(`^(?:[A-Z]+[a-z][a-z0-9]*[A-Z]|[A-Z]{3,}[a-z]{2})[a-zA-Z0-9]*$`)
	threeHumps = pattern(`^(?:[A-Z]{2,}[a-z]\w*[A-Z]|(?:[A-Z]+[a-z0-9]+){2}[A-Z])`)
	apiPath    = pattern(`^(?:` +
		`(?:[a-z-]+\.)*(?:k8s|kubernetes)\.io(?:/[\w./-]*\w)?` + // resource.k8s.io/v1, k8s.io/client-go
		`|(?:google\.golang\.org|golang\.org/x)/[\w./-]*\w` +
		`|[a-z]+/v\d(?:(?:alpha|beta)\d)?` + // autoscaling/v2
		`|\.?(?:spec|status|metadata|memory|cpu|[A-Z][a-z]+[A-Z]\w*)(?:\.[a-zA-Z]\w{2,})+` + // spec.replicas
		`|\w{2,}\.(?:spec|status)(?:\.\w+)*` + // pod.spec
		`|[a-z]{2,}\.[A-Z]\w{2,}` + // context.Context
		`|[a-zA-Z]*[a-z][A-Z]\w*=\w+` + // restartPolicy=Never
		`|/[a-z]{3,}(?:/[\w.-]*\w)*` + // /healthz
		`)$`)
	apiVersion = pattern(`^v\d(?:alpha|beta)\d$`)
	dashedName = pattern(`^[a-z]+(?:-[a-z]+)+$`)
	// website matches the addresses among Kubernetes' domains that people write without a scheme.
	website = pattern(`^(?:(?:kep|features?|git|issues?|prs?|docs|dl|slack)\.k8s\.io|(?:k8s|kubernetes)\.io(?:$|/docs|/blog))`)
	// Kinds of object are written as words, not as code.
	isShortKind = wordSet(`ConfigMap DaemonSet StatefulSet ReplicaSet CronJob EndpointSlice ResourceClaim ResourceSlice PodGroup`)
	isLongKind  = wordSet(`CustomResourceDefinition PersistentVolumeClaim HorizontalPodAutoscaler PodDisruptionBudget
		ResourceClaimTemplate ValidatingAdmissionPolicy MutatingAdmissionPolicy ValidatingWebhookConfiguration
		MutatingWebhookConfiguration CertificateSigningRequest ClusterRoleBinding VolumeAttributesClass
		PodCertificateRequest ClusterTrustBundle PodGroupTemplate StorageVersionMigration
		ValidatingAdmissionPolicyBinding MutatingAdmissionPolicyBinding`)
	isSubcommand = wordSet(`annotate api-resources apply attach autoscale cp create debug delete describe diff drain edit
		exec explain expose get kuberc kustomize logs patch port-forward rollout run scale taint top wait`)
)

func apiNames(n *note) (string, []edit) {
	edits := append(n.backticks(isAPIName), n.commands()...)
	slices.SortFunc(edits, func(a, b edit) int { return a.start - b.start })
	return propose("Put in backticks: %s.", edits, codeName)
}

func isAPIName(p paragraph, i int) bool {
	w := p[i]
	switch {
	case strings.HasSuffix(w.lead, "'") && strings.HasPrefix(w.trail, "'"):
		// One word in single quotes is a literal value.
		return !strings.Contains(w.text, "'")
	case w.plain():
		return false
	case w.quoted && dashedName().MatchString(w.text), p.at(i-1).lower == "to" && apiVersion().MatchString(w.text):
		return true
	case !upperCamel().MatchString(w.text):
		return apiPath().MatchString(w.text) && !website().MatchString(w.text)
	case properNames()[w.lower] != "", isShortKind(strings.TrimSuffix(w.text, "s")):
		return false
	case w.quoted, hasRole(p, i):
		return true
	}
	return threeHumps().MatchString(w.text) && !isLongKind(w.text) && !isLongKind(strings.TrimSuffix(w.text, "s"))
}

// commands makes code of a bare "kubectl get". A quoted command is set off already.
func (n *note) commands() []edit {
	var edits []edit
	for _, p := range n.paragraphs {
		if p.hasStrayBacktick() {
			continue
		}
		for i, first := range p {
			second := p.at(i + 1)
			if first.text == "kubectl" && first.prose && !first.quoted && isSubcommand(second.text) &&
				second.prose && n.text[first.end():second.start] == " " {
				edits = append(edits, edit{first.start, second.end(), "`kubectl " + second.text + "`"})
			}
		}
	}
	return edits
}

var fullVersion = pattern(`^\d{1,2}\.\d{1,3}\.\d{1,3}(?:-(?:alpha|beta|rc)\.?\d+)?$`)

// versions writes 1.2.3 as `v1.2.3`. A number of two parts may be no version at all.
func versions(n *note) (string, []edit) {
	edits := n.backticks(func(p paragraph, i int) bool {
		return !p[i].plain() && !isNumbered(p.at(i-1).lower) && fullVersion().MatchString(p[i].text)
	})
	for i, e := range edits {
		edits[i].text = "`v" + e.text[1:]
	}
	return propose(`Write versions as code, with a "v": %s.`, edits, codeName)
}

var isNumbered = wordSet(`section chapter clause`)
