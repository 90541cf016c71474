package diff

import (
	"encoding/json"

	"github.com/charter/charter/schemas/check/diff/internal/compat"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Kind says how the set of accepted messages changed.
type Kind string

// The kinds of change.
const (
	Widening  Kind = "widening"
	Narrowing Kind = "narrowing"
	Both      Kind = "both"
	Undecided Kind = "undecided"
	// Neutral is a change that leaves them as they are, such as a deprecation.
	Neutral Kind = "neutral"
)

// kindOf returns the kind of a change, or "" if it neither narrows nor widens.
func kindOf(narrows, widens bool) Kind {
	switch {
	case narrows && widens:
		return Both
	case narrows:
		return Narrowing
	case widens:
		return Widening
	}
	return ""
}

// Role says who receives a message, and so which changes break it.
type Role string

// The roles. A webhook swaps them, and a standalone schema is a Request unless it is given another.
const (
	// Request is what the API receives. Narrowing breaks it.
	Request Role = "request"
	// Response is what the API sends. Widening breaks it.
	Response Role = "response"
)

func (r Role) opposite() Role {
	if r == Request {
		return Response
	}
	return Request
}

func (r Role) brokenBy(k Kind) bool {
	return (r != Request || k != Widening) && (r != Response || k != Narrowing)
}

// Change is one difference between two revisions of a contract.
type Change struct {
	// ID names the change in the record of accepted breaks. It depends on what
	// changed, and not on positions or wording.
	ID string `json:"id"`
	// Cause is shared by the changes that one edit gives, in all its places.
	Cause    string  `json:"cause"`
	Rule     rule.ID `json:"rule"`
	Kind     Kind    `json:"kind"`
	Breaking bool    `json:"breaking"`
	// Project is the folder of the project, in a comparison of several.
	Project string `json:"project,omitempty"`
	// Role is empty for a neutral change, and for one to the list of operations, schemas or codes.
	Role Role `json:"role,omitempty"`
	// Pos is in the new revision, or in the old one if Removed is set.
	Pos     source.Position `json:"-"`
	Removed bool            `json:"removed,omitempty"`
	Message string          `json:"message"`
	// Witness is a whole value that one revision accepts and the other rejects.
	Witness json.RawMessage `json:"witness,omitempty"`
	// Operations are the IDs of the operations that the change affects.
	Operations []string `json:"operations,omitempty"`
	// Accepted is the reason that the record gives for the break.
	Accepted string `json:"accepted,omitempty"`

	// Calls is how many recorded calls the break hits, and CauseCalls how many any break with its cause
	// does. They are nil without traffic, and where calls cannot show the change.
	Calls      *int `json:"calls,omitempty"`
	CauseCalls *int `json:"causeCalls,omitempty"`

	// edit is a hash of what changed, but not where. A cause may have several edits.
	edit string
	// otherID is the ID that the change has in the opposite role.
	otherID string
	// unabridged is the message without its subject, and with every value whole.
	unabridged string
	// assumed is set if the change is compatible only as long as no caller sends something undeclared.
	assumed bool
	// lost are the old schemas of what was removed.
	lost []*model.Schema
	// hits find the recorded calls, for a change that is not inside a schema.
	hits []hit
	// line is the source line of what was removed.
	line string
	// These find the pages that show or mention the change.
	schemas            []*model.Schema
	subject, key, code string
	affected           []*model.Operation
}

// MarshalJSON adds the position as file, line and column.
func (c Change) MarshalJSON() ([]byte, error) {
	type plain Change
	return json.Marshal(struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
		plain
	}{c.Pos.File, c.Pos.Line, c.Pos.Column, plain(c)})
}

// fails reports whether the change is a break that nobody has accepted.
func (c *Change) fails() bool { return c.Breaking && c.Accepted == "" }

// site is equal for the two roles of a change.
func (c *Change) site() string { return min(c.ID, c.otherID) }

// changeID computes a change's ID. Users store IDs in accepted-breaks.json, so its input must never change.
func changeID(role Role, id rule.ID, subject string, facts []string) string {
	return compat.Hash(append([]string{string(role), string(id), subject}, facts...))
}

// editID names an edit or a cause.
func editID(id rule.ID, facts ...string) string { return changeID("cause", id, "", facts) }

// Bump is the part of a semantic version that a set of changes calls for.
type Bump string

// The bumps.
const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)
