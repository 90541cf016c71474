package lint

// checkExtensions compares charter's extensions of operations with the schemas that they refer to.
func (l *linter) checkExtensions() {
	for _, op := range l.operations {
		_, findings := l.compiler.Pages(op)
		l.Findings = append(append(l.Findings, findings...), l.compiler.CheckLongTexts(op)...)
	}
}
