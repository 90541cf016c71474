package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/charter/charter/bench/workload"
)

// scratch holds what the commands read and write. The go command passes over a folder whose name starts with _.
var scratch = must(filepath.Abs("generated/_scratch"))

// cost is what a command spent, with its children.
type cost struct {
	cpu    time.Duration
	peakMB int64
}

func attempt(folder string, command ...string) (cost, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = folder
	if said, err := cmd.CombinedOutput(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%.2000s", command, err, said)
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return cost{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), usage.Maxrss >> 10}, nil
}

func run(folder string, command ...string) time.Duration {
	return must(attempt(folder, command...)).cpu
}

// install builds a command, and returns its path.
func install(pkg string) string {
	cmd := exec.Command("go", "install", pkg)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOBIN="+scratch), os.Stderr
	check(cmd.Run())
	name, _, _ := strings.Cut(path.Base(pkg), "@")
	return filepath.Join(scratch, name)
}

var charter = sync.OnceValue(func() string {
	binary := filepath.Join(scratch, "charter")
	run("..", "go", "build", "-o", binary, "./cmd/charter")
	return binary
})

// folderWith returns a new folder that holds files.
func folderWith(name string, files map[string][]byte) string {
	folder := filepath.Join(scratch, name)
	check(os.RemoveAll(folder))
	check(os.MkdirAll(folder, 0o755))
	for file, text := range files {
		check(os.WriteFile(filepath.Join(folder, file), text, 0o644))
	}
	return folder
}

const ajvProgram = `
const fs = require("fs"), Ajv = require("ajv");
const validate = require("ajv-formats")(new Ajv({strict: false})).compile(JSON.parse(fs.readFileSync("schema.json")));
let rest = "";
fs.createReadStream("data.jsonl", {encoding: "utf8", highWaterMark: 1 << 20}).on("data", chunk => {
	const lines = (rest + chunk).split("\n");
	rest = lines.pop();
	for (const line of lines) if (!validate(JSON.parse(line))) process.exit(1);
});
`

func validatingLines() (cases []comparison) {
	if _, err := attempt(folderWith("ajv", nil), "npm", "install", "--prefix", ".", "ajv@8", "ajv-formats@3"); err != nil {
		fmt.Println("  left out: it needs Node.js and npm:", err)
		return nil
	}
	for _, name := range []string{"small", "medium", "union", "text", "numbers", "plain"} {
		r := request(name)
		folder := sync.OnceValue(func() string {
			lines := bytes.Repeat(append(r.Body, '\n'), 100e6/(len(r.Body)+1))
			return folderWith("ajv/lines", map[string][]byte{"schema.json": standalone(r.Contract, r.Schema), "data.jsonl": lines})
		})
		cases = append(cases, comparison{
			name: name, rounds: 3,
			ours: func() time.Duration { return run(folder(), charter(), "validate", "schema.json", "data.jsonl") },
			peer: func() time.Duration { return run(folder(), "node", "-e", ajvProgram) },
		})
	}
	return cases
}

// project is one contract, set up for each generator to write a server and a client.
type project struct {
	name, folder string
}

func projects() (all []project) {
	contracts := map[string][]byte{"standard": workload.Contract("standard"), "shapes": workload.Contract("shapes")}
	for name, entry := range shared("corpus") {
		contracts[name] = must(os.ReadFile(entry))
	}
	for _, name := range []string{"standard", "shapes", "petstore", "museum", "ollama", "resend", "airflow"} {
		if contracts[name] != nil {
			all = append(all, project{name, folderWith("projects/"+name, map[string][]byte{
				"openapi.yaml": contracts[name],
				"charter.yaml": []byte("sources: [openapi.yaml]\n"),
				"ogen.yaml":    []byte("generator: {ignore_not_implemented: [all], features: {disable_all: true, enable: [paths/server, paths/client]}}\n"),
			})})
		}
	}
	return all
}

func (p project) charter() time.Duration {
	check(os.RemoveAll(filepath.Join(p.folder, "api")))
	return run(p.folder, charter(), "gen")
}

var (
	ogenBinary        = sync.OnceValue(func() string { return install("github.com/ogen-go/ogen/cmd/ogen") })
	oapiCodegenBinary = sync.OnceValue(func() string { return install("github.com/oapi-codegen/oapi-codegen/v2/cmd/oapi-codegen@v2.9.0") })
)

func (p project) ogen() (cost, error) {
	return attempt(p.folder, ogenBinary(), "-config", "ogen.yaml", "-clean", "-target", "ogen", "openapi.yaml")
}

func (p project) oapiCodegen() (cost, error) {
	return attempt(p.folder, oapiCodegenBinary(), "-generate", "types,std-http,strict-server,client", "-package", "oapi", "-o", "oapi.txt", "openapi.yaml")
}

func generating() (cases []comparison) {
	for _, p := range projects() {
		var peers []func() (cost, error)
		for _, peer := range []func() (cost, error){p.ogen, p.oapiCodegen} {
			if _, err := peer(); err == nil {
				peers = append(peers, peer)
			}
		}
		if peers == nil {
			fmt.Printf("  %s is left out: neither peer takes it\n", p.name)
			continue
		}
		cases = append(cases, comparison{name: p.name, rounds: 5, ours: p.charter, peer: func() time.Duration {
			fastest := time.Hour
			for _, peer := range peers {
				fastest = min(fastest, must(peer()).cpu)
			}
			return fastest
		}})
	}
	return cases
}

// compile returns what building a package costs beyond finding it up to date. Its imports are built already.
func compile(folder string) (time.Duration, error) {
	if _, err := attempt(folder, "go", "build", "."); err != nil {
		return 0, err
	}
	idle := run(folder, "go", "build", ".")
	// A flag that the cache has not seen, for this package alone.
	return run(folder, "go", "build", fmt.Sprintf("-gcflags=-D=/%d", time.Now().UnixNano()), ".") - idle, nil
}

func compiling() (cases []comparison) {
	for _, p := range projects() {
		_, err := p.ogen()
		if err == nil {
			_, err = attempt(filepath.Join(p.folder, "ogen"), "go", "build", ".")
		}
		if err != nil {
			fmt.Printf("  %s is left out: ogen does not take it\n", p.name)
			continue
		}
		p.charter()
		ours := "api"
		if *floor {
			ours = "declarations"
			folderWith(path.Join("projects", p.name, ours), declarationsOnly(filepath.Join(p.folder, "api")))
		}
		side := func(pkg string) func() time.Duration {
			return func() time.Duration { return must(compile(filepath.Join(p.folder, pkg))) }
		}
		rounds := 3
		if must(os.Stat(filepath.Join(p.folder, "openapi.yaml"))).Size() > 100<<10 {
			rounds = 1 // which takes ogen's side over ten seconds
		}
		cases = append(cases, comparison{name: p.name, rounds: rounds, ours: side(ours), peer: side("ogen")})
	}
	return cases
}

func diffing() (cases []comparison) {
	for name, entry := range shared("corpus") {
		if name != "stripe" {
			continue
		}
		// A field of a response gets shorter, which breaks nobody.
		old := must(os.ReadFile(entry))
		folder := folderWith("diff", map[string][]byte{"old.yaml": old, "new.yaml": bytes.Replace(old, []byte("maxLength: 5000"), []byte("maxLength: 4000"), 1)})
		oasdiff := install("github.com/oasdiff/oasdiff@v1.39.0")
		cases = append(cases, comparison{
			name: name, rounds: 3,
			ours: func() time.Duration { return run(folder, charter(), "diff", "old.yaml", "new.yaml") },
			peer: func() time.Duration { return run(folder, oasdiff, "breaking", "old.yaml", "new.yaml") },
		})
	}
	return cases
}
