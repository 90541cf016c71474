package gomod

import (
	"cmp"
	"runtime/debug"
)

// CharterVersion returns the version of the running charter. The go command stamps a build with a tag or a commit.
func CharterVersion() string {
	number := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == Charter {
				number = module.Version
			}
		}
	}
	return cmp.Or(number, "(devel)")
}
