package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// dataSetsVariable names the folder schemas of github.com/sourcemeta-research/jsonschema-benchmark.
// Each folder in it has schema.json and instances.jsonl.
const dataSetsVariable = "CHARTER_DATA_SETS"

// tunedDataSets are the half that charter was tuned on.
var tunedDataSets = strings.Fields(`ansible-meta babelrc cmake-presets cql2 cspell deno fabric-mod helm-chart-lock jasmine
	jshintrc lazygit nest-cli pre-commit-hooks semantic-release stylecop ui5 ui5-manifest`)

// Blaze treats format as an annotation, and the data sets are valid only so.
func charterValidate(flags ...string) []string {
	return append([]string{charter(), "validate", "--no-formats", "schema.json"}, flags...)
}

func blazeValidate(blaze string, flags ...string) []string {
	return append([]string{blaze, "validate", "--fast", "schema.json"}, flags...)
}

// installBlaze returns the path of the native program. The package's own command would add the start of Node.js.
func installBlaze() (string, error) {
	folder := folderWith("blaze", nil)
	if _, err := attempt(folder, "npm", "install", "--prefix", ".", "@sourcemeta/jsonschema@16.11.0"); err != nil {
		return "", err
	}
	name := "jsonschema-" + runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x86_64", 1)
	return filepath.Join(folder, "node_modules/@sourcemeta/jsonschema/build/github-releases", name), nil
}

func validatingDataSets() (cases []comparison) {
	root := folderNamedBy(dataSetsVariable, "real data sets")
	if root == "" {
		return nil
	}
	blaze, err := installBlaze()
	if err != nil {
		fmt.Println("  left out: it needs npm:", err)
		return nil
	}
	var starts []time.Duration
	for range 9 {
		starts = append(starts, run(".", charter(), "version"))
	}
	fmt.Printf("  %-24s %12v\n", "(start-up alone)", median(starts))
	files := must(filepath.Glob(filepath.Join(root, "*", "instances.jsonl")))
	if files == nil {
		fmt.Printf("  left out: no folder in %s has instances.jsonl\n", root)
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file))
		cases = append(cases, comparison{input: input{name: name, heldOut: !slices.Contains(tunedDataSets, name)}, rounds: 5, sides: func() (ours, peer work) {
			folder := prepareDataSet(filepath.Dir(file), blaze)
			return running(folder, charterValidate("data.jsonl")...), running(folder, blazeValidate(blaze, "data.jsonl")...)
		}})
	}
	return cases
}

// prepareDataSet repeats a set's values until they fill 10 MB. They are all valid, so it also makes
// sure that both sides refuse the same ones after an edit.
func prepareDataSet(source, blaze string) string {
	values := append(bytes.TrimSpace(must(os.ReadFile(filepath.Join(source, "instances.jsonl")))), '\n')
	folder := folderWith("blaze/set", map[string][]byte{
		"schema.json":  must(os.ReadFile(filepath.Join(source, "schema.json"))),
		"data.jsonl":   bytes.Repeat(values, 1+(10e6-1)/len(values)),
		"edited.jsonl": editValues(values),
	})
	if ours, theirs := refusedByCharter(folder), refusedByBlaze(folder, blaze); !slices.Equal(ours, theirs) {
		panic(fmt.Sprintf("%s: charter refuses the lines %v of edited.jsonl, and Blaze %v", folder, ours, theirs))
	}
	return folder
}

var stringMember = regexp.MustCompile(`": ?"[^"\\]*"`)

// editValues replaces one string in each of the first values, by a number or by another string.
func editValues(values []byte) (edited []byte) {
	lines := slices.Collect(bytes.Lines(values))
	for i, line := range lines[:min(len(lines), 100)] {
		if found := stringMember.FindAllIndex(line, -1); found != nil {
			at := found[i/2%len(found)]
			line = slices.Concat(line[:at[0]], []byte([]string{`":0`, `":"?"`}[i%2]), line[at[1]:])
		}
		if json.Valid(line) {
			edited = append(edited, line...)
		}
	}
	return edited
}

// refusals returns what a command prints about values that may be invalid.
func refusals(folder string, command []string) []byte {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = folder
	output, err := cmd.CombinedOutput()
	if len(output) == 0 {
		check(err)
	}
	return output
}

func refusedByCharter(folder string) (lines []int) {
	var report struct {
		Findings []struct {
			File string
			Line int
		}
	}
	check(json.Unmarshal(refusals(folder, charterValidate("--format", "json", "edited.jsonl")), &report))
	for _, f := range report.Findings {
		if filepath.Base(f.File) == "edited.jsonl" {
			lines = append(lines, f.Line)
		}
	}
	return slices.Compact(lines)
}

var blazeFailure = regexp.MustCompile(`(?m)^fail: .*\(entry #(\d+)\)$`)

func refusedByBlaze(folder, blaze string) (lines []int) {
	for _, match := range blazeFailure.FindAllSubmatch(refusals(folder, blazeValidate(blaze, "--continue", "edited.jsonl")), -1) {
		lines = append(lines, must(strconv.Atoi(string(match[1]))))
	}
	slices.Sort(lines)
	return lines
}
