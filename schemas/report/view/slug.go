package view

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// maxSlug keeps a page's name within what file systems allow.
const maxSlug = 120

var (
	wordEnd   = lazyregexp.New(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)
	notInSlug = lazyregexp.New(`[^a-z0-9]+`)
)

// slugOf returns the slug of a page. It depends on nothing but its arguments, so no other name can move a link.
//
// A slug is in lower case, since some file systems ignore case. Many names have the same words, such as orderId,
// orderID and order_id. Only the kind's usual spelling goes without a hash.
func slugOf(kind Kind, name string) string {
	words := strings.Fields(notInSlug.ReplaceAllString(strings.ToLower(wordEnd.ReplaceAllString(name, "$1$3 $2$4")), " "))
	slug := string(kind) + "-" + strings.Join(words, "-")
	if name != "" && name == usualSpelling(kind, words) && len(slug) <= maxSlug {
		return slug
	}
	return withHash(strings.TrimSuffix(slug[:min(len(slug), maxSlug)], "-"), name)
}

// withHash joins with two hyphens, which no words give.
func withHash(slug, text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s--%x", slug, sum[:3])
}

// usualSpelling returns createOrder, OrderItem, ORDER_LOCKED or, for a tag, "payment links".
func usualSpelling(kind Kind, words []string) string {
	switch kind {
	case CodePage:
		return strings.ToUpper(strings.Join(words, "_"))
	case GroupPage:
		return strings.Join(words, " ")
	}
	var name strings.Builder
	for i, word := range words {
		if i > 0 || kind == SchemaPage {
			word = strings.ToUpper(word[:1]) + word[1:]
		}
		name.WriteString(word)
	}
	return name.String()
}
