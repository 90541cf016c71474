package impl

import (
	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
)

// limitsForResponses returns the limits under which a server checks what it sends. A
// page of values is larger and deeper than the request that wrote one, so a
// limit that was lowered for requests does not apply.
func limitsForResponses(l runtime.Limits) runtime.Limits {
	standard := runtime.Limits{}.WithDefaults()
	l.Body, l.Upload, l.Depth = max(l.Body, standard.Body), max(l.Upload, standard.Upload), max(l.Depth, standard.Depth)
	l.Parts, l.Fields = max(l.Parts, standard.Parts), max(l.Fields, standard.Fields)
	return l
}

func wireOptions(l *runtime.Limits, d wire.Direction) wire.Options {
	return wire.Options{Direction: d, Limits: wire.Limits{
		Depth:        l.Depth,
		NumberLength: l.NumberLength,
		Exponent:     l.Exponent,
		Violations:   l.Violations,
		PatternSteps: l.PatternSteps,
		Memory:       l.Memory,
	}}
}
