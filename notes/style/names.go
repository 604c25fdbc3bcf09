package style

import (
	"strings"
	"sync"
)

// properNames leaves out names that are also words or commands, such as Pod, Go and Docker,
// and kinds of object, whose lower-case forms are resource names.
var properNames = sync.OnceValue(func() map[string]string {
	const list = `API APIs CLI CPU CPUs GPU GPUs JSON YAML CBOR HTTP HTTPS TLS TCP UDP SCTP DNS URL URLs IP IPs IPv4 IPv6
		CIDR CIDRs UID UIDs UUID JWT OIDC RBAC CEL CRD CRDs CSI CNI CRI CDI DRA HPA PVC PVCs OOM NUMA QoS GA gRPC
		Kubernetes Linux SELinux AppArmor CoreDNS OpenAPI OpenTelemetry Prometheus GitHub`
	byLower := map[string]string{}
	for name := range strings.FieldsSeq(list) {
		byLower[strings.ToLower(name)] = name
	}
	return byLower
})

func names(n *note) (string, []edit) {
	var edits []edit
	for _, p := range n.paragraphs {
		for i, w := range p {
			name := properName(p, i)
			if name != "" && name != w.text && w.prose && !w.quoted && !isArgument(p, i) {
				edits = append(edits, w.becomes(name))
			}
		}
	}
	return propose("Write %s.", edits, n.replacement)
}

// isArgument spots a word of a bare command line, as in "-o json" and "kubectl get pvc".
func isArgument(p paragraph, i int) bool {
	before := p.at(i - 1)
	return len(before.text) > 1 && before.text[0] == '-' || p.at(i-2).text == "kubectl" && before.plain() && !isFinite(before.lower)
}

func properName(p paragraph, i int) string {
	w, before := p[i], p.at(i-1)
	switch {
	case (w.text == "go" || w.text == "golang") && w.trail == "" && strings.HasPrefix(p.at(i+1).text, "1."):
		return "Go"
	case w.text == "Kubelet" && before.text != "" && before.trail == "":
		return w.lower
	case w.text == "ALPHA" || w.text == "BETA":
		return upperFirst(w.lower)
	}
	return properNames()[w.lower]
}
