// Collect builds the benchmark's real inputs from other people's public repositories, which sources.go lists and credits.
// The inputs of tuned.go are those that charter was tuned on, and the inputs of heldout.go are the others.
//
//	go run ./collect                     # prints the git commands that check them out
//	go run ./collect CHECKOUTS FOLDER    # needs go and zstd
//
// It writes three folders into FOLDER, and prints the variables that name them.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/charter/charter/bench/workload"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) == 1 {
		for _, r := range repositories {
			fmt.Printf("git clone --filter=blob:none --no-checkout https://github.com/%s %[1]s && git -C %[1]s checkout %s\n", r.name, r.commit)
		}
		return
	}
	if len(os.Args) != 3 {
		log.Fatal("usage: collect [CHECKOUTS FOLDER]")
	}
	target := must(filepath.Abs(os.Args[2]))
	check(os.Chdir(os.Args[1]))
	for _, part := range []struct {
		variable, name string
		collect        func() map[string][]byte
	}{
		{workload.DocumentsVariable, "documents", collectDocuments},
		{workload.PayloadsVariable, "payloads", collectPayloads},
		{workload.ContractsVariable, "contracts", collectContracts},
	} {
		folder := filepath.Join(target, part.name)
		for name, text := range part.collect() {
			file := filepath.Join(folder, name)
			check(os.MkdirAll(filepath.Dir(file), 0o755))
			check(os.WriteFile(file, text, 0o644))
		}
		fmt.Printf("export %s=%s\n", part.variable, folder)
	}
}

func collectContracts() map[string][]byte {
	files := map[string][]byte{}
	for name, file := range contracts {
		files[name+filepath.Ext(file)] = must(os.ReadFile(file))
	}
	return files
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
