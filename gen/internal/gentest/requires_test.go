package gentest_test

// This keeps in go.mod what only the tests under gen/testdata import. No program imports
// this package, so go mod tidy does not put the library into users' go.sum.
import _ "github.com/standard-webhooks/standard-webhooks/libraries/go"
