package notes

import (
	"net/url"
	"strings"
)

const maxDocs = 20

// appendDocs reads a docs block, which has lines such as "- [Usage]: https://example.com/usage".
func appendDocs(docs []Doc, block string) []Doc {
	for line := range strings.Lines(cleanNote(block)) {
		if doc, ok := readDocLine(line); ok && len(docs) < maxDocs {
			docs = append(docs, doc)
		}
	}
	return docs
}

func readDocLine(line string) (Doc, bool) {
	start := strings.Index(line, "https://")
	if start < 0 {
		start = strings.Index(line, "http://")
	}
	if start < 0 {
		return Doc{}, false
	}
	description, address := line[:start], strings.Fields(line[start:])[0]
	switch {
	case strings.HasSuffix(description, "("):
		address, _, _ = strings.Cut(address, ")")
	case strings.HasSuffix(description, "<"):
		address, _, _ = strings.Cut(address, ">")
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return Doc{}, false
	}
	description = strings.TrimLeft(strings.TrimRight(description, " \t:-(<"), " \t*-")
	return Doc{Description: description, URL: address, Type: docTypeOf(parsed)}, true
}

// docTypeOf gives the three types of Kubernetes' schema.
func docTypeOf(u *url.URL) string {
	switch host := strings.TrimPrefix(strings.ToLower(u.Host), "www."); {
	case host == "kep.k8s.io", host == "github.com" && strings.HasPrefix(u.Path, "/kubernetes/enhancements/"):
		return "KEP"
	case host == "kubernetes.io" && strings.HasPrefix(u.Path, "/docs/"):
		return "official"
	}
	return "external"
}
