package site

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/schemas/contract/model"
)

// FuzzDescription checks that no description brings a script, an image or an unsafe link into a page.
func FuzzDescription(f *testing.F) {
	f.Add("# Title\n\n[a](#title) [![b](https://a.test/b.png)](javascript:x) <ftp://a.test> www.a.test <b onclick=x>\n\n|a|\n|-:|\n|~~b~~|\n\n```js\nx\n```\n3. a")
	f.Add(`<p><a href="javascript:x"><code>a</code></a><br><ul><li><script>x</script></li></ul></p>`)
	elements := strings.Fields("a blockquote br code del em h2 h3 h4 h5 h6 hr li ol p pre strong table tbody td th thead tr ul")
	tag := regexp.MustCompile(`</?([^\s>]*)([^>]*)>`)
	attributes := regexp.MustCompile(`^( (id|class|start)="[^"]*"| href="((?i:https?://|mailto:)|#|index\.html)[^"]*")*$`)
	f.Fuzz(func(t *testing.T, description string) {
		html := New(new(model.Contract), Options{}).describe(description)
		for _, m := range tag.FindAllStringSubmatch(string(html), -1) {
			if !slices.Contains(elements, m[1]) || !attributes.MatchString(m[2]) {
				t.Errorf("%q gives %s", description, m[0])
			}
		}
	})
}
