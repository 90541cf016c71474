package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// scratch holds what the commands read and write. The go command passes over a folder whose name starts with _.
var scratch = must(filepath.Abs("generated/_scratch"))

// attempt returns the CPU time of a command, with its children.
func attempt(folder string, command ...string) (time.Duration, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = folder
	if said, err := cmd.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%.2000s", command, err, said)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

func run(folder string, command ...string) time.Duration { return must(attempt(folder, command...)) }

func running(folder string, command ...string) work {
	return func() time.Duration { return run(folder, command...) }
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
		cases = append(cases, comparison{input: input{name: name}, rounds: 3, sides: func() (ours, peer work) {
			in := inputNamed(name)
			line := slices.Concat(in.Messages[0].Body, []byte("\n"))
			folder := folderWith("ajv/lines", map[string][]byte{"schema.json": standalone(in.Contract, in.Schema), "data.jsonl": bytes.Repeat(line, 100e6/len(line))})
			return running(folder, charter(), "validate", "schema.json", "data.jsonl"), running(folder, "node", "-e", ajvProgram)
		}})
	}
	return cases
}

func diffing() (cases []comparison) {
	for name, entry := range shared("corpus") {
		if name != "stripe" {
			continue
		}
		cases = append(cases, comparison{input: input{name: name}, rounds: 3, sides: func() (ours, peer work) {
			// A field of a response gets shorter, which breaks nobody.
			old := must(os.ReadFile(entry))
			folder := folderWith("diff", map[string][]byte{"old.yaml": old, "new.yaml": bytes.Replace(old, []byte("maxLength: 5000"), []byte("maxLength: 4000"), 1)})
			oasdiff := install("github.com/oasdiff/oasdiff@v1.39.0")
			return running(folder, charter(), "diff", "old.yaml", "new.yaml"), running(folder, oasdiff, "breaking", "old.yaml", "new.yaml")
		}})
	}
	return cases
}
