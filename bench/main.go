// Bench measures charter against its peers, and prints the ratios.
// Run go generate first, or make bench from the repository's root.
package main

//go:generate go run ./prepare

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime/pprof"
	"slices"
	"strings"
)

var (
	only    = flag.String("only", "", "measure only the inputs whose ROW/INPUT matches this `regexp`")
	rounds  = flag.Int("rounds", 9, "how often each side runs on each input")
	serve   = flag.String("serve", "", "be the server of this `side`; the benchmark starts itself so")
	chart   = flag.String("chart", "", "write the ratios as an SVG chart to this `file`")
	floor   = flag.Bool("floor", false, "time only the floor of charter, in the rows that have one: copying and allocating, with no parsing or formatting")
	profile = flag.String("profile", "", "write a CPU profile to this `file`")
)

func rows() []row {
	return []row{
		{"Decode and validate", "ogen", decoding},
		{"Decode real documents", "ogen", decodingDocuments(byOgen)},
		{"Decode real documents", "sonic, which validates nothing", decodingDocuments(bySonic)},
		{"Encode", "ogen, reused buffer", encoding},
		{"Encode real documents", "sonic, reused buffer", encodingDocuments},
		{"Whole handler", "ogen", handling},
		{"Client call", "ogen", calling},
		{"Server CPU over loopback, medium", "ogen", overLoopback("medium")},
		{"Server CPU over loopback, large", "ogen", overLoopback("large")},
		{"Validate only", "jsonschema/v5", validating},
		{"Middleware, requests", "openapi3filter", guarding(false)},
		{"Middleware, requests and responses", "openapi3filter", guarding(true)},
		{"Gateway throughput over loopback", "a bare reverse proxy", proxying},
		{"charter validate, 100 MB", "ajv", validatingLines},
		{"charter validate, real data sets", "Blaze", validatingDataSets},
		{"charter gen", "the faster of ogen and oapi-codegen", generating},
		{"Compiling generated code", "ogen", compiling},
		{"charter diff", "oasdiff", diffing},
		{"Throughput on two cores", "one core", scaling},
	}
}

// result is a row with what was measured of it.
type result struct {
	row
	outcomes []outcome
}

func main() {
	flag.Parse()
	if *serve != "" {
		serveSide(*serve)
		return
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	work, input, _ := strings.Cut(*only, "/")
	works, inputs := regexp.MustCompile("(?i)"+work), regexp.MustCompile(input)
	var results []result
	for _, r := range rows() {
		if !works.MatchString(r.work + ", against " + r.against) {
			continue
		}
		fmt.Printf("%s, against %s\n", r.work, r.against)
		measured := result{row: r}
		for _, c := range r.cases() {
			if inputs.MatchString(c.name) {
				o := c.run(cmp.Or(c.rounds, *rounds))
				fmt.Printf("  %-16s %12v %12v %7.2fx\n", o.name, o.ours, o.peer, o.ratio)
				measured.outcomes = append(measured.outcomes, o)
			}
		}
		if len(measured.outcomes) > 0 {
			results = append(results, measured)
		}
	}
	printTable(results)
	if *chart != "" {
		check(os.WriteFile(*chart, drawChart(results), 0o644))
	}
}

func printTable(results []result) {
	fmt.Println("\n| Work | Against | Worst input | Geometric mean |\n|---|---|---|---|")
	for _, r := range results {
		worst := slices.MinFunc(r.outcomes, func(a, b outcome) int { return cmp.Compare(a.ratio, b.ratio) })
		fmt.Printf("| %s | %s | %.2fx (%s) | %.2fx |\n", r.work, r.against, worst.ratio, worst.name, r.geometricMean())
	}
}

func (r result) geometricMean() float64 {
	sum := 0.0
	for _, o := range r.outcomes {
		sum += math.Log(o.ratio)
	}
	return math.Exp(sum / float64(len(r.outcomes)))
}
