package curl

import (
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// The functions of this file turn what a page shows into text that a shell parser reads as it was meant.
// They keep every offset.

var (
	prompt = lazyregexp.New(`^[ \t]*(?:(?:\S+@\S+|[~/]\S*) ?[$#%]|[$%❯➜>]) `)
	// A site generator fills these in, as in {{< host >}} and {{ site.url }}.
	template = lazyregexp.New(`\$?\{\{[ <%][^{}\n]*\}\}`)
	// A shell would end the command at such a comment.
	commentAmongOptions = lazyregexp.New(`\\[ \t]*\n(?:[ \t]*#.*\n)+[ \t]*-`)

	// The shell would read these as redirections.
	anglePlaceholder = lazyregexp.New(`<[A-Za-z][\w.:|/-]*(?: [\w.-]+)*>`)
	// Space after a continuation, or after the word that ends a here-document, is invisible on a page.
	looseDelimiter    = lazyregexp.New(`(?m)^\w+[ \t]+$`)
	looseContinuation = lazyregexp.New(`\\[ \t]+(?:#.*)?\n`)
	query             = lazyregexp.New(`\?(?:[^\s'"&]+&)+\w`)
)

// removePrompts also returns the offsets of the lines that had one.
func removePrompts(text string) (plain string, starts []int) {
	var b strings.Builder
	for line := range strings.Lines(text) {
		n := len(prompt.FindString(line))
		// With no prompt before it, > is a redirection, unless a command follows.
		if n > 0 && line[n-2] == '>' && starts == nil && !commandStart.MatchString(line[n:]) {
			n = 0
		}
		if n > 0 {
			starts = append(starts, b.Len())
		}
		b.WriteString(strings.Repeat(" ", n) + line[n:])
	}
	return b.String(), starts
}

// elide writes an ellipsis in place of each template, and of the comments among a command's options.
func elide(text string) string {
	text = template.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat(".", len(found)) })
	return commentAmongOptions.ReplaceAllStringFunc(text, func(found string) string {
		lines := strings.Split(found, "\n")
		for i := 1; i < len(lines)-1; i++ {
			n := len(lines[i]) - len(`\`)
			lines[i] = strings.Repeat(" ", n) + `\`
			if n >= len(" ... ") {
				lines[i] = " ... " + lines[i][len(" ... "):]
			}
		}
		return strings.Join(lines, "\n")
	})
}

// mask hides from the parser what is not meant as syntax.
func mask(text string) string {
	text = anglePlaceholder.ReplaceAllStringFunc(text, func(name string) string { return strings.Repeat("_", len(name)) })
	text = query.ReplaceAllStringFunc(text, func(found string) string { return strings.ReplaceAll(found, "&", "+") })
	text = looseContinuation.ReplaceAllStringFunc(text, func(end string) string { return strings.Repeat(" ", len(end)-2) + "\\\n" })
	return looseDelimiter.ReplaceAllStringFunc(text, func(line string) string { return strings.NewReplacer(" ", "\n", "\t", "\n").Replace(line) })
}
