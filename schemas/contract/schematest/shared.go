package schematest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Folder returns the folder of an external test set, such as "suite". It skips the test if
// $CHARTER_SHARED is not set.
func Folder(t testing.TB, set string) string {
	t.Helper()
	shared := os.Getenv("CHARTER_SHARED")
	if shared == "" {
		t.Skip("CHARTER_SHARED does not name the folder of outside test data")
	}
	return filepath.Join(shared, "acceptance", set)
}

// Sources returns the entry file of each contract in the set "corpus" or "schemas", by name.
func Sources(t testing.TB, set string) map[string]string {
	t.Helper()
	dir := Folder(t, set)
	manifest, err := os.ReadFile(filepath.Join(dir, "manifest.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	entries := map[string]string{}
	for _, row := range strings.Split(strings.TrimSpace(string(manifest)), "\n")[1:] {
		fields := strings.Split(row, "\t")
		entries[fields[0]] = filepath.Join(dir, fields[0], fields[1])
	}
	return entries
}
