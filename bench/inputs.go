package main

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/charter/charter/bench/generated"
	"github.com/charter/charter/bench/side"
	"github.com/charter/charter/bench/workload"
)

// eachInput compares the calls for each input of the workload that wanted accepts.
func eachInput(wanted func(workload.Input) bool, calls func(workload.Input) (ours, peer []func())) (cases []comparison) {
	for _, in := range workload.All() {
		if !wanted(in) {
			continue
		}
		described := input{name: in.Name, heldOut: in.HeldOut, count: len(in.Messages)}
		for _, m := range in.Messages {
			described.size += cmp.Or(len(m.Body), len(m.Target))
		}
		cases = append(cases, inProcess(described, func() (ours, peer []func()) { return calls(in) }))
	}
	return cases
}

func hasJSON(in workload.Input) bool { return in.Kind == workload.JSON }

// isBasic accepts fewer bodies, for the rows whose peers are so far behind that more would only cost time.
func isBasic(in workload.Input) bool {
	return hasJSON(in) && (in.Contract == "standard" || in.Contract == "shapes")
}

func inputNamed(name string) workload.Input {
	for _, in := range workload.All() {
		if in.Name == name {
			return in
		}
	}
	panic("no input is named " + name)
}

func codeFor(in workload.Input) side.Pair {
	code, ok := generated.Contracts[in.Contract]
	if !ok {
		panic(in.Contract + " has no code: run go generate with the same variables")
	}
	return code
}

// expect panics unless a side's verdict on a message is the right one.
func expect(in *workload.Input, err error) {
	if (err == nil) != (in.Status < 400) {
		panic(fmt.Sprintf("%s should get %d, but the verdict is %v", in.Name, in.Status, err))
	}
}

// folderNamedBy returns the folder that a variable names. If there is none, it says what is left out.
// Such folders hold other people's work, which is not in this repository.
func folderNamedBy(variable, content string) string {
	folder := os.Getenv(variable)
	if folder == "" {
		fmt.Printf("  %s are left out: %s is not set\n", content, variable)
	}
	return folder
}

// shared yields the name and entry file of each real document of a set, "corpus" or "schemas".
func shared(set string) iter.Seq2[string, string] {
	return func(yield func(name, entry string) bool) {
		root := folderNamedBy("CHARTER_SHARED", "real contracts and schemas")
		if root == "" {
			return
		}
		folder := must(filepath.Abs(filepath.Join(root, "acceptance", set)))
		_, rows, _ := strings.Cut(string(must(os.ReadFile(filepath.Join(folder, "manifest.tsv")))), "\n")
		for row := range strings.Lines(rows) {
			if cells := strings.Split(row, "\t"); !yield(cells[0], filepath.Join(folder, cells[0], cells[1])) {
				return
			}
		}
	}
}
