package schematest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Sources returns the entry file of each contract in one of the outside sets,
// "corpus" or "schemas", by name. It skips the test where $CHARTER_SHARED does
// not name their folder.
func Sources(t testing.TB, set string) map[string]string {
	t.Helper()
	shared := os.Getenv("CHARTER_SHARED")
	if shared == "" {
		t.Skip("CHARTER_SHARED does not name the folder of outside contracts")
	}
	dir := filepath.Join(shared, "acceptance", set)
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
