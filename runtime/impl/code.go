package impl

import (
	"slices"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// DeclareCode returns a code of the contract's ledger. Codes with the same name, status and title are equal.
// A server sends only the codes that are in its catalog, and serves any other as INTERNAL_ERROR.
func DeclareCode(name string, status int, title string) runtime.Code {
	return runtime.Code(bridge.NewCode(&bridge.CodeRow{Name: name, Status: status, Title: title}))
}

var (
	standardCodes = runtime.StandardCodes()
	builtinCodes  = slices.Concat(standardCodes, runtime.GatewayCodes())
)

// IsStandardCode reports whether one of [runtime.StandardCodes] has this name.
func IsStandardCode(name string) bool {
	return slices.ContainsFunc(standardCodes, func(c runtime.Code) bool { return c.Name() == name })
}

// isBuiltin reports whether code is one of the runtime's own.
func isBuiltin(code runtime.Code) bool { return slices.Contains(builtinCodes, code) }
