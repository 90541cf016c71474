package bundle

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/source"
)

// object builds a JSON object whose keys stay in order. Its setters skip empty values.
type object struct{ *source.Node }

func newObject() object { return object{&source.Node{Kind: source.Object}} }

func text(s string) *source.Node { return &source.Node{Kind: source.String, Text: s} }

func boolean(b bool) *source.Node {
	return &source.Node{Kind: source.Bool, Text: strconv.FormatBool(b)}
}

func list(items []*source.Node) *source.Node { return &source.Node{Kind: source.Array, Items: items} }

func texts(values []string) *source.Node {
	n := list(nil)
	for _, value := range values {
		n.Items = append(n.Items, text(value))
	}
	return n
}

// set adds a key that o does not have yet.
func (o object) set(key string, value *source.Node) object {
	if value != nil {
		o.Members = append(o.Members, source.Member{Key: key, Value: value})
	}
	return o
}

// setNonEmpty is set for a list or an object that is left out when empty.
func (o object) setNonEmpty(key string, value *source.Node) object {
	if len(value.Items)+len(value.Members) > 0 {
		o.set(key, value)
	}
	return o
}

func (o object) text(key, value string) object {
	if value != "" {
		o.set(key, text(value))
	}
	return o
}

func (o object) number(key, value string) object {
	if value != "" {
		o.set(key, &source.Node{Kind: source.Number, Text: value})
	}
	return o
}

func (o object) flag(key string, value bool) object {
	if value {
		o.set(key, boolean(true))
	}
	return o
}

// child returns the object at key, and adds it if it is missing.
func (o object) child(key string) object {
	if known := o.Get(key); known != nil {
		return object{known}
	}
	child := newObject()
	o.set(key, child.Node)
	return child
}

// copyFrom copies documentation from a source: the given keys, and other tools'
// extensions. It skips a value that contains a $ref, whose target may not be in the bundle.
func (o object) copyFrom(from *source.Node, keys ...string) object {
	if from == nil {
		return o
	}
	for _, m := range from.Members {
		if (slices.Contains(keys, m.Key) || isOtherToolsExtension(m.Key)) && m.Value.Kind != source.Null && o.Get(m.Key) == nil && !containsRef(m.Value) {
			o.set(m.Key, m.Value)
		}
	}
	return o
}

// privateExtensions are the prefixes of extensions that callers must not see or do not need. They name
// Go packages, struct tags, classes, or the back ends and roles of a deployment.
var privateExtensions = []string{
	"x-charter-", "x-go-", "x-oapi-codegen-", "x-ogen-", "x-swagger-router-", "x-openapi-router-", "x-eov-",
	"x-amazon-apigateway-", "x-google-backend", "x-kong-",
}

func isOtherToolsExtension(key string) bool {
	private := slices.ContainsFunc(privateExtensions, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	return strings.HasPrefix(key, "x-") && !private && key != "x-nullable" && key != "x-webhooks"
}

func containsRef(n *source.Node) bool {
	return slices.ContainsFunc(n.Items, containsRef) ||
		slices.ContainsFunc(n.Members, func(m source.Member) bool { return m.Key == "$ref" || containsRef(m.Value) })
}
