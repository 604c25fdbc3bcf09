package notes

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"relnote/notes/markup"
)

// CVE is a vulnerability that a release mends, as a map file describes it.
type CVE struct {
	ID          string  `yaml:"id"`
	Title       string  `yaml:"title"`
	Description string  `yaml:"description"`
	Vector      string  `yaml:"vector"`
	Score       float64 `yaml:"score"`
	Rating      string  `yaml:"rating"`
	Issue       string  `yaml:"issue"`
}

var (
	cveIDPattern      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^CVE-\d{4}-\d+$`) })
	cvssVectorPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^CVSS:3\.[01](?:/[A-Z]{1,3}:[A-Z]){8,}$`)
	})
)

var cvssRatings = []string{"None", "Low", "Medium", "High", "Critical"}

// inUsualCase returns the CVE with its id, vector and rating in the letter case of their standards.
func (c CVE) inUsualCase() CVE {
	c.ID, c.Vector = strings.ToUpper(c.ID), strings.ToUpper(c.Vector)
	for _, rating := range cvssRatings {
		if strings.EqualFold(rating, c.Rating) {
			c.Rating = rating
		}
	}
	return c
}

// validate names everything that is wrong with the CVE.
func (c CVE) validate() error {
	var faults []string
	require := func(ok bool, fault string) {
		if !ok {
			faults = append(faults, fault)
		}
	}
	issue, err := url.Parse(c.Issue)
	require(cveIDPattern().MatchString(c.ID), "id must look like CVE-2024-1234")
	require(strings.TrimSpace(c.Title) != "", "title is missing")
	require(strings.TrimSpace(c.Description) != "", "description is missing")
	require(cvssVectorPattern().MatchString(c.Vector), "vector must be a CVSS 3 vector, such as CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:N/A:N")
	require(c.Score > 0 && c.Score <= 10, "score must be above 0 and at most 10")
	require(slices.Contains(cvssRatings, c.Rating), "rating must be None, Low, Medium, High or Critical")
	require(c.Issue == "" || err == nil && strings.HasPrefix(issue.Scheme, "http") && !strings.ContainsAny(c.Issue, " <>`"), "issue must be a URL")
	if len(faults) > 0 {
		return errors.New(strings.Join(faults, "; "))
	}
	return nil
}

// Markdown returns the CVE's subsection.
func (c CVE) Markdown() string {
	version, _, _ := strings.Cut(strings.TrimPrefix(c.Vector, "CVSS:"), "/")
	text := fmt.Sprintf("%s\n\n%s\n\n**CVSS Rating:** %s (%s) %s",
		HeadingLine(3, c.ID+": "+c.Title), markup.Contained(c.Description), c.Rating, strconv.FormatFloat(c.Score, 'f', -1, 64),
		markup.Link(c.Vector, "https://www.first.org/cvss/calculator/"+version+"#"+c.Vector))
	if c.Issue != "" {
		text += "<br>\n**Tracking Issue:** " + c.Issue
	}
	return text
}

func securityMarkdown(cves []CVE) string {
	if len(cves) == 0 {
		return ""
	}
	parts := []string{"## Important Security Information", "This release contains changes that address the following vulnerabilities:"}
	for _, c := range cves {
		parts = append(parts, c.Markdown())
	}
	return strings.Join(parts, "\n\n")
}
