package markdown_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"relnote/internal/web/markdown"
)

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"# Title":                          "<h2>Title</h2>",
		"###### Small":                     "<h6>Small</h6>",
		"a <b onclick=x>b</b>":             "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>",
		"<script>\nx()\n</script>":         "<p>&lt;script&gt;\nx()\n&lt;/script&gt;</p>",
		"<!-- gone -->":                    "",
		"a<!-- gone -->b":                  "<p>ab</p>",
		"<!-- a --> stays":                 "<p>&lt;!-- a --&gt; stays</p>",
		"[a](https://example.com/?a&b)":    `<p><a href="https://example.com/?a&amp;b">a</a></p>`,
		"[*a*](JavaScript:x)":              "<p><em>a</em></p>",
		"[a](java&#115;cript:x)":           "<p>a</p>",
		"[a](data:image/png;base64,AA)":    "<p>a</p>",
		"[a](/auth/sign-in) [b](//host)":   "<p>a b</p>",
		"<javascript:x>":                   "<p>javascript:x</p>",
		"www.example.com":                  `<p><a href="http://www.example.com">www.example.com</a></p>`,
		"![a](https://example.com/a.png)":  `<p><a href="https://example.com/a.png">a</a></p>`,
		"![](data:image/png;base64,AA)":    "<p>image</p>",
		"[![a](http://b/c.png)](http://d)": `<p><a href="http://d">a</a></p>`,
		"```\"><x\n<y>\n```":               "<pre><code class=\"language-&quot;&gt;&lt;x\">&lt;y&gt;\n</code></pre>",
		"a|\n-:|":                          "<table>\n<thead>\n<tr>\n<th align=\"right\">a</th>\n</tr>\n</thead>\n</table>",
	} {
		assert.Equal(t, want, strings.TrimSpace(string(markdown.HTML(source))), source)
	}
}

func TestItem(t *testing.T) {
	assert.EqualValues(t, "One <code>line</code>.", markdown.Item("- One `line`."))
	assert.EqualValues(t, "<p>Two:</p>\n<ul>\n<li>a</li>\n</ul>\n<p>End</p>\n", markdown.Item("- Two:\n  - a\n\n  End"))
}

func TestASparseTableStaysText(t *testing.T) {
	table := strings.Repeat("a|", 500) + "\n" + strings.Repeat("-|", 500) + "\n" + strings.Repeat("b\n", 2000)
	assert.Less(t, len(markdown.HTML(table)), 2*len(table))
}
