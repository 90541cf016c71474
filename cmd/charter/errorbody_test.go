package main

import "testing"

// TestErrorBody takes an error body and typed details through the generated code and every gate.
func TestErrorBody(t *testing.T) { runScript(t, "testdata/errorbody.txtar") }
