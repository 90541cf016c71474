package runtime

import "embed"

// Source holds this folder's Go files, which charter copies into a module that
// does not require it. Only the generator refers to Source, so the linker
// leaves it out of every other program.
//
//go:embed *.go */*.go */*/*.go
var Source embed.FS
