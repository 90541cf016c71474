package workspace

import (
	"bytes"
	"slices"

	"github.com/charter/charter/gen/internal/disk"
	"github.com/charter/charter/gen/internal/stubs"
)

// stubs returns the update of the user's handlers, given the changes to the generated files.
func (p *Plan) stubs(changes []disk.Change) (stubs.Update, error) {
	folder := p.project.Config.Generate.Stubs
	if folder == "" || p.Code == nil || p.Code.Names.Handler == "" || p.moves(changes) {
		return stubs.Update{}, nil
	}
	declaration := []byte("\ntype " + p.Code.Names.Authenticator + "[")
	return stubs.Plan(stubs.Target{
		Module: p.Module, Root: p.project.Root, Folder: folder, API: p.API, Runtime: p.Runtime, Code: p.Code,
		NewlySecured: slices.ContainsFunc(changes, func(c disk.Change) bool {
			return c.Kind == disk.Update && bytes.Contains(c.New, declaration) && !bytes.Contains(c.Old, declaration)
		}),
	})
}
