package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// accept accepts the first break of a comparison, and returns its ID.
func (r diffRepository) accept(reason string, args ...string) string {
	r.Helper()
	id := regexp.MustCompile(`--accept (\w+) --reason`).FindStringSubmatch(r.diff(1, "", args...))[1]
	r.diff(0, "", append(args, "--accept", id, "--reason", reason)...)
	return id
}

func TestAcceptKeepsWhatTheBranchNeeds(t *testing.T) {
	r := newDiffRepository(t)
	r.limit(9, 9, 9)
	r.commit()
	r.limit(8, 9, 9)
	r.accept("Merged.", "--against", "main")
	r.commit()

	r.git("checkout", "-b", "work")
	r.limit(8, 5, 9)
	r.accept("First.", "--against", "HEAD")
	r.commit()
	r.limit(8, 5, 2)
	r.accept("Second.", "--against", "HEAD")
	r.commit()
	r.write("old.yaml", "maximum: 9")
	r.write("new.yaml", "maximum: 1")
	r.accept("Files.", "old.yaml", "new.yaml")
	r.diff(0, "2 breaking (2 accepted)", "--against", "main")
	if record := r.read("accepted-breaks.json"); strings.Contains(record, "Merged.") {
		t.Errorf("the merged entry is still in %s", record)
	}
}

func TestAcceptKeepsEarlierPlacesOfACause(t *testing.T) {
	r := newDiffRepository(t)
	limit := func(first, second int) {
		r.write("../contract/parts/Order.yaml", fmt.Sprintf("properties: {a: {maximum: %d}, b: {maximum: %[1]d}, c: {maximum: %d}, d: {maximum: %[2]d}}", first, second))
	}
	limit(9, 9)
	r.commit()
	r.git("checkout", "-b", "work")
	limit(5, 9)
	r.accept("First.", "--against", "HEAD")
	r.commit()
	limit(5, 5)
	r.accept("Second.", "--against", "HEAD")
	r.diff(0, "(4 accepted)", "--against", "main")
}

func TestAcceptKeepsTheOtherRole(t *testing.T) {
	r := diffRepository{t}
	t.Chdir(t.TempDir())
	r.write("old.yaml", "{minimum: 1, maximum: 5}")
	r.write("new.yaml", "{minimum: 2, maximum: 9}")
	r.accept("Readers know.", "old.yaml", "new.yaml", "--role", "response")
	r.accept("Writers know.", "old.yaml", "new.yaml")
	r.diff(0, "(2 accepted)", "old.yaml", "new.yaml", "--role", "both")
}
