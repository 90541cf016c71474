package diff

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

// Kind says which way the set of accepted messages moved.
type Kind string

// The kinds of change.
const (
	Widening  Kind = "widening"
	Narrowing Kind = "narrowing"
	Both      Kind = "both"
	Undecided Kind = "undecided"
)

// moved returns the kind of a change, which is empty if nothing moved.
func moved(narrows, widens bool) Kind {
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

// The roles. A webhook swaps them, and a standalone schema is a Request.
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
	ID       string  `json:"id"`
	Rule     rule.ID `json:"rule"`
	Kind     Kind    `json:"kind"`
	Breaking bool    `json:"breaking"`
	// Role is empty for a change to the list of operations, schemas or codes.
	Role Role `json:"role,omitempty"`
	// Pos is in the new revision, unless Removed says that only the old one has the place.
	Pos     source.Position `json:"-"`
	Removed bool            `json:"removed,omitempty"`
	Message string          `json:"message"`
	// Witness is a whole value that one revision accepts and the other refuses.
	Witness json.RawMessage `json:"witness,omitempty"`
	// Operations are the IDs of those that the change reaches.
	Operations []string `json:"operations,omitempty"`
	// Accepted is the reason that the record gives for the break.
	Accepted string `json:"accepted,omitempty"`

	// line is the source line of what was removed.
	line string
	// What pages may show or mention of it.
	schemas            []*model.Schema
	subject, key, code string
	reached            []*model.Operation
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

// identify derives an ID. Records hold these, so its input must never change.
func identify(role Role, id rule.ID, subject string, facts []string) string {
	hash := sha256.New()
	for _, field := range append([]string{string(role), string(id), subject}, facts...) {
		fmt.Fprintf(hash, "%d:%s", len(field), field)
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
}

// Bump is the part of a semantic version that a set of changes calls for.
type Bump string

// The bumps.
const (
	None  Bump = "none"
	Patch Bump = "patch"
	Minor Bump = "minor"
	Major Bump = "major"
)
