package main

import "testing"

func TestReference(t *testing.T) { runScript(t, "testdata/reference.txtar") }
