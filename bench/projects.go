package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charter/charter/bench/workload"
)

// project is one contract, set up for each generator to write a server and a client.
type project struct {
	input
	folder string
}

func newProject(name string, heldOut bool, contract []byte) project {
	return project{input{name: name, heldOut: heldOut, size: len(contract)}, folderWith("projects/"+name, map[string][]byte{
		"openapi.yaml": contract,
		"charter.yaml": []byte("sources: [openapi.yaml]\n"),
		"ogen.yaml":    []byte("generator: {ignore_not_implemented: [all], features: {disable_all: true, enable: [paths/server, paths/client]}}\n"),
	})}
}

// eachProject compares the sides for each contract.
func eachProject(rounds int, sides func(project) (ours, peer work)) (cases []comparison) {
	add := func(name string, heldOut bool, contract []byte) {
		p := newProject(name, heldOut, contract)
		cases = append(cases, comparison{input: p.input, rounds: rounds, sides: func() (ours, peer work) { return sides(p) }})
	}
	add("standard", false, workload.Contract("standard"))
	add("shapes", false, workload.Contract("shapes"))
	for name, entry := range shared("corpus") {
		if slices.Contains([]string{"petstore", "museum", "ollama", "resend", "airflow"}, name) {
			add(name, false, must(os.ReadFile(entry)))
		}
	}
	if folder := folderNamedBy(workload.ContractsVariable, "held-out contracts"); folder != "" {
		for _, file := range must(os.ReadDir(folder)) {
			add(strings.TrimSuffix(file.Name(), filepath.Ext(file.Name())), true, must(os.ReadFile(filepath.Join(folder, file.Name()))))
		}
	}
	return cases
}

func (p project) charter() time.Duration {
	check(os.RemoveAll(filepath.Join(p.folder, "api")))
	return run(p.folder, charter(), "gen")
}

var (
	ogenBinary        = sync.OnceValue(func() string { return install("github.com/ogen-go/ogen/cmd/ogen") })
	oapiCodegenBinary = sync.OnceValue(func() string { return install("github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0") })
)

func (p project) ogen() (time.Duration, error) {
	return attempt(p.folder, ogenBinary(), "-config", "ogen.yaml", "-clean", "-target", "ogen", "openapi.yaml")
}

func (p project) oapiCodegen() (time.Duration, error) {
	return attempt(p.folder, oapiCodegenBinary(), "-generate", "types,std-http,strict-server,client", "-package", "oapi", "-o", "oapi.txt", "openapi.yaml")
}

func generating() []comparison {
	return eachProject(5, func(p project) (ours, peer work) {
		var peers []func() (time.Duration, error)
		for _, generate := range []func() (time.Duration, error){p.ogen, p.oapiCodegen} {
			if _, err := generate(); err == nil {
				peers = append(peers, generate)
			}
		}
		if peers == nil {
			fmt.Printf("  %s is left out: neither peer takes it\n", p.name)
			return nil, nil
		}
		return p.charter, func() time.Duration {
			fastest := time.Hour
			for _, generate := range peers {
				fastest = min(fastest, must(generate()))
			}
			return fastest
		}
	})
}

func compiling() []comparison {
	return eachProject(3, func(p project) (ours, peer work) {
		_, err := p.ogen()
		if err == nil {
			peer, err = compiler(filepath.Join(p.folder, "ogen"))
		}
		if err != nil {
			fmt.Printf("  %s is left out: ogen does not take it\n", p.name)
			return nil, nil
		}
		p.charter()
		folder := filepath.Join(p.folder, "api")
		if *floor {
			folder = folderWith(path.Join("projects", p.name, "declarations"), declarationsOnly(folder))
		}
		return must(compiler(folder)), peer
	})
}

// compiler builds a package and its imports. The work that it returns builds the package again,
// and counts what that costs beyond finding it up to date.
func compiler(folder string) (work, error) {
	if _, err := attempt(folder, "go", "build", "."); err != nil {
		return nil, err
	}
	return func() time.Duration {
		idle := run(folder, "go", "build", ".")
		// A flag that the cache has not seen, for this package alone.
		return run(folder, "go", "build", fmt.Sprintf("-gcflags=-D=/%d", time.Now().UnixNano()), ".") - idle
	}, nil
}
