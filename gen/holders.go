package gen

import (
	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/schemas/contract/source"
)

// Holder is something that has an exported name in the generated package.
type Holder struct {
	// Name is an identifier. That of a method ends in (), and starts with its kind unless a handler has it.
	Name string
	// What identifies the holder from run to run, as in openapi.yaml#/components/schemas/Order.
	What string
	// Pos is unset for a holder that no source declares.
	Pos source.Position
	// Wants reports whether the holder would have a name if nothing else asked for it.
	Wants func(name string) bool
}

// Holders lists the package's declarations, and the methods of its operations and security schemes.
func (o *Output) Holders() (holders []Holder) {
	positions := map[*names.Name]source.Position{}
	for _, decl := range o.shapes.Decls {
		positions[decl.Name] = decl.Schema.Pos
		for _, c := range decl.Constants {
			positions[c.Name] = c.Value.Pos
		}
	}
	for _, n := range o.shapes.Scope.Used() {
		holders = append(holders, Holder{Name: n.String(), What: n.Holder(), Pos: positions[n], Wants: n.Wants})
	}
	for _, m := range o.api.Methods() {
		holders = append(holders, Holder{Name: m.Name, What: m.What, Pos: m.Pos, Wants: m.Wants})
	}
	return holders
}
