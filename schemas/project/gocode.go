package project

import "github.com/charter/charter/schemas/contract/lazyregexp"

// SkipsFolder reports whether a search for projects or Go files leaves out a folder with this name.
func SkipsFolder(name string) bool {
	return name[0] == '.' || name == "node_modules" || name == "vendor" || name == "testdata"
}

var missingEmbed = lazyregexp.New(`^pattern .*: (no matching files found|cannot embed directory .*: contains no embeddable files)$`)

// IsMissingEmbed reports whether an error of the go command is about embedded files that are not there. They are often
// built, as a front end is, and the types do not depend on them.
func IsMissingEmbed(message string) bool { return missingEmbed.MatchString(message) }
