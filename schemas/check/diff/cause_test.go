package diff_test

import (
	"strings"
	"testing"

	"github.com/charter/charter/schemas/check/diff"
	"github.com/charter/charter/schemas/report/finding"
)

func TestOneEditIsOneCause(t *testing.T) {
	const text = "{type: string}"
	for name, c := range map[string]struct {
		old, now string
		causes   int
	}{
		"a type with its bounds":   {"A: {type: number}, B: {type: number}", "A: {type: integer, minimum: 1, maximum: 9}, B: {type: integer, minimum: 1, maximum: 9}", 1},
		"a type with others":       {"A: {type: number}, B: {type: number}", "A: {type: integer, minimum: 1}, B: {type: integer, minimum: 2}", 2},
		"two bounds":               {"A: {type: number}", "A: {type: number, minimum: 1, maximum: 9}", 2},
		"one required list":        {"A: {type: object}", "A: {type: object, required: [a, b, c]}", 1},
		"a free-form object typed": {"A: {type: object}", "A: {type: object, properties: {a: " + text + ", b: {type: integer}}}", 1},
		"two required lists":       {"A: {type: object}, B: {type: object}", "A: {type: object, required: [a]}, B: {type: object, required: [b]}", 2},
		"a rename": {
			"A: {properties: {ttl: " + text + "}}",
			"A: {required: [ttlMs], properties: {ttl: {x-charter-retired: Use ttlMs.}, ttlMs: " + text + "}}", 1,
		},
		"no rename": {
			"A: {properties: {ttl: " + text + "}}",
			"A: {required: [age], properties: {ttl: {x-charter-retired: See the page.}, age: " + text + "}}", 2,
		},
		"one name, two properties": {
			"A: {properties: {x: {}}}, B: {properties: {x: {}}}",
			"A: {required: [id], properties: {x: {}, id: " + text + "}}, B: {required: [id], properties: {x: {}, id: {type: integer}}}", 2,
		},
		"two new shapes":     {"A: " + text + ", B: " + text, "A: {type: object, required: [a]}, B: {type: object, required: [b]}", 2},
		"unrelated removals": {"A: " + text + ", B: " + text, "", 2},
		"with its property":  {"A: {properties: {b: {$ref: '#/components/schemas/B'}}}, B: " + text, "A: {properties: {b: {x-charter-retired: No.}}}", 1},
		"with its parts":     {"A: {items: {$ref: '#/components/schemas/B'}, contains: {enum: [1, 2]}}, B: " + text + ", C: {enum: [1, 2]}", "", 1},
	} {
		t.Run(name, func(t *testing.T) {
			const start = "{openapi: 3.1.0, info: {title: T, version: '1'}, components: {schemas: {"
			r := diff.Compare(contract(t, start+c.old+"}}}"), contract(t, start+c.now+"}}}"))
			var report strings.Builder
			if err := r.Write(&report, finding.Text, t.TempDir()); err != nil {
				t.Fatal(err)
			}
			causes := map[string]bool{}
			for _, change := range r.Changes {
				causes[change.Cause] = true
				// Whoever accepts a cause must have seen all of it.
				if _, what, _ := strings.Cut(change.Message, ": "); !change.Breaking || !strings.Contains(report.String(), what) {
					t.Errorf("%q is no break in\n%s", change.Message, &report)
				}
			}
			if len(causes) != c.causes {
				t.Errorf("got %d causes for %q, want %d", len(causes), messages(r), c.causes)
			}
		})
	}
}

func TestANewSuccessNamesTheOldOne(t *testing.T) {
	r := diff.Compare(contract(t, shop(t)), contract(t, shop(t, "201:", "200:")))
	if !strings.HasSuffix(r.Changes[0].Message, "the response 200 was added in place of 201") {
		t.Errorf("got %q", messages(r))
	}
}

func TestChangelogIsWholeAndListsEachChangeOnce(t *testing.T) {
	advice := strings.Repeat("Send a remark instead. ", 9) + "Thanks"
	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"both roles":  {[]string{"note: {type: string}", "#"}, "the property `note` was removed.\n"},
		"long advice": {[]string{"note: {type: string}", "note: {x-charter-retired: " + advice + "}"}, advice},
		"long list":   {[]string{"[air, sea]", "[air, sea, a, b, c, d, e, f, g]"}, "`f`, `g` (in webhooks).\n"},
	} {
		var notes strings.Builder
		if err := diff.Compare(contract(t, shop(t)), contract(t, shop(t, c.edits...))).Write(&notes, diff.Changelog, ""); err != nil {
			t.Fatal(err)
		}
		if got := notes.String(); strings.Count(got, c.want) != 1 || strings.Count(got, "\n- ") != 1 {
			t.Errorf("%s: want one item with %q:\n%s", name, c.want, got)
		}
	}
}
