// Prepare writes, under generated/, the code of charter and of ogen for each contract of the workload,
// and the glue that gives it one interface. It is run from the benchmark's own folder.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/charter/charter/bench/workload"
	"github.com/charter/charter/gen"
	"github.com/charter/charter/schemas/contract/load"
	"github.com/charter/charter/schemas/contract/model"
)

const generated = "generated"

func main() {
	log.SetFlags(0)
	if err := prepareAll(); err != nil {
		log.Fatal(err)
	}
}

func prepareAll() error {
	if err := os.RemoveAll(generated); err != nil {
		return err
	}
	var all index
	for _, in := range workload.All() {
		if slices.Contains(all.Contracts, in.Contract) {
			continue
		}
		client := slices.ContainsFunc(workload.All(), func(other workload.Input) bool { return other.Contract == in.Contract && !other.ServerOnly })
		if _, err := prepare(in.Contract, workload.Contract(in.Contract), client); err != nil {
			return fmt.Errorf("%s: %w", in.Contract, err)
		}
		all.Contracts = append(all.Contracts, in.Contract)
	}
	if folder := os.Getenv(workload.DocumentsVariable); folder != "" {
		source, err := os.ReadFile(filepath.Join(folder, "openapi.json"))
		if err != nil {
			return err
		}
		contract, err := prepare("documents", source, false)
		if err != nil {
			return fmt.Errorf("%s: %w", folder, err)
		}
		all.Contracts, all.Documents = append(all.Contracts, "documents"), documentsOf(contract)
	}
	return render(filepath.Join(generated, "index.go"), "index", all)
}

// prepare writes the packages api and ogen for a contract, with their glue.
func prepare(name string, source []byte, client bool) (*model.Contract, error) {
	contract, findings := load.Bytes(name+".yaml", source)
	if findings.Failed() {
		return nil, fmt.Errorf("%v", findings)
	}
	output, findings := gen.Code(contract, gen.Options{})
	if findings.Failed() {
		return nil, fmt.Errorf("%v", findings)
	}
	// ogen does its best with nothing on that it is not measured on. Its client
	// validates what it sends only if asked to, and charter's always does.
	features := "paths/server"
	if client {
		features += ", paths/client, client/request/validation"
	}
	files := map[string][]byte{
		"openapi.yaml": source,
		"ogen.yaml":    fmt.Appendf(nil, "generator: {features: {disable_all: true, enable: [%s]}}\n", features),
	}
	for file, text := range output.Files {
		files["api/"+file] = text
	}
	folder := filepath.Join(generated, name)
	for file, text := range files {
		if err := write(filepath.Join(folder, file), text); err != nil {
			return nil, err
		}
	}
	ogen := exec.Command("go", "tool", "ogen", "-config", "ogen.yaml", "-package", "ogen", "-target", "ogen", "openapi.yaml")
	ogen.Dir = folder
	if said, err := ogen.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("ogen: %w\n%s", err, said)
	}
	for _, pkg := range []string{"api", "ogen"} {
		if err := writeGlue(filepath.Join(folder, pkg), contract, client); err != nil {
			return nil, err
		}
	}
	return contract, nil
}

func write(file string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o644)
}
