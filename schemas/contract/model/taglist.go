package model

import (
	"iter"

	"github.com/charter/charter/schemas/contract/source"
)

// TagList is the tags of operations that the sources declare. Of two with one name, the first counts.
type TagList struct {
	Names    []string
	Declared map[string]*source.Node
	// Parents leaves out a parent that is not declared, or whose own parents form a cycle or are more than maxTagDepth.
	Parents map[string]string
}

const maxTagDepth = 32

// Tags merges the sources' lists of tags.
func (c *Contract) Tags() TagList {
	list := TagList{Declared: map[string]*source.Node{}, Parents: map[string]string{}}
	for _, tag := range c.Listed("tags") {
		if name := tag.Get("name").Str(); name != "" && list.Declared[name] == nil {
			list.Declared[name], list.Names = tag, append(list.Names, name)
		}
	}
	parentOf := func(name string) string { return list.Declared[name].Get("parent").Str() }
	for _, name := range list.Names {
		above := name
		for range maxTagDepth + 1 {
			above = parentOf(above)
		}
		if parent := parentOf(name); list.Declared[parent] != nil && list.Declared[above] == nil {
			list.Parents[name] = parent
		}
	}
	return list
}

// Lineage yields a tag, its parent, the parent of that, and so on.
func (l TagList) Lineage(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for tag, ok := name, true; ok && yield(tag); {
			tag, ok = l.Parents[tag]
		}
	}
}

// Listed joins the lists that the OpenAPI sources have under a key of their roots.
func (c *Contract) Listed(key string) (all []*source.Node) {
	for _, d := range c.Documents {
		if list := d.Root.Get(key); d.Source && d.OpenAPI != "" && list != nil {
			all = append(all, list.Items...)
		}
	}
	return all
}
