package site

import (
	"encoding/json"
	"slices"
)

// searchEntry is one page in the index.
type searchEntry struct {
	Slug  string `json:"s"`
	Title string `json:"t"`
	// Label is the method or the kind of page, and Detail the path or what a code means.
	Label  string   `json:"l"`
	Detail string   `json:"d,omitempty"`
	ID     string   `json:"i,omitempty"`
	Fields []string `json:"f,omitempty"`
}

// searchIndex is a script, since a page that is opened from a disk cannot fetch JSON.
func (s *Site) searchIndex() ([]byte, error) {
	var entries []searchEntry
	for _, p := range s.view.Pages[1:] {
		entry := searchEntry{Slug: p.Slug, Title: p.Title, Label: string(p.Kind), Fields: s.view.FieldNames(p)}
		if p.Operation != nil {
			entry.Label, entry.Detail, entry.ID = p.Operation.Method, p.Route(), p.Operation.ID
		} else if p.Code != nil {
			entry.Detail = p.Code.Title
		}
		entries = append(entries, entry)
	}
	index, err := json.Marshal(entries)
	return slices.Concat([]byte("window.charterIndex = "), index, []byte(";\n")), err
}
