// Bench measures charter against its peers, and prints the ratios.
// Run go generate first, or make bench from the repository's root.
package main

//go:generate go run ./prepare

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime/pprof"
	"strings"

	"github.com/charter/charter/bench/generated"
	"github.com/charter/charter/bench/workload"
)

var (
	only    = flag.String("only", "", "measure only the inputs whose ROW/INPUT matches this `regexp`")
	half    = flag.String("inputs", "all", "measure the inputs of this `set`: tuned, held-out or all")
	verify  = flag.Bool("verify", false, "time nothing: only check that both sides give each input its expected verdict")
	rounds  = flag.Int("rounds", 9, "how often each side runs on each input")
	serve   = flag.String("serve", "", "be the server of this `side`; the benchmark starts itself so")
	chart   = flag.String("chart", "", "write the ratios as an SVG chart to this `file`")
	floor   = flag.Bool("floor", false, "time only the floor of charter, in the rows that have one: copying and allocating, with no parsing or formatting")
	profile = flag.String("profile", "", "write a CPU profile to this `file`")
)

func rows() []row {
	var (
		byInput    = func(name string) column { return column{"Input", name} }
		byDocument = func(name string) column { return column{"Document", name} }
		byContract = func(name string) column { return column{"Contract", name} }
	)
	return []row{
		{"Decode and validate", "ogen", byInput("Decode"), decoding},
		{"Decode real documents", "ogen", byDocument("Decode, against ogen"), onDocuments(decodingOf, generated.Contracts[documents].Ogen)},
		{"Decode real documents", "sonic, which validates nothing", byDocument("Decode, against sonic"), onDocuments(decodingOf, generated.Sonic)},
		{"Encode", "ogen, reused buffer", byInput("Encode"), encoding},
		{"Encode real documents", "sonic, reused buffer", byDocument("Encode, against sonic"), onDocuments(encodingOf, generated.Sonic)},
		{"Whole handler, JSON body", "ogen", byInput("Handler"), handling(workload.JSON)},
		{"Whole handler, parameters", "ogen", byInput("Handler"), handling(workload.Parameters)},
		{"Whole handler, form", "ogen", byInput("Handler"), handling(workload.Form)},
		{"Whole handler, many routes", "ogen", byInput("Handler"), handling(workload.Routes)},
		{"Client call", "ogen", byInput("Client"), calling},
		{"Server CPU over loopback, medium", "ogen", column{}, overLoopback("medium")},
		{"Server CPU over loopback, large", "ogen", column{}, overLoopback("large")},
		{"Validate only", "jsonschema/v5", column{}, validating},
		{"Middleware, requests", "openapi3filter", column{}, guarding(false)},
		{"Middleware, requests and responses", "openapi3filter", column{}, guarding(true)},
		{"Gateway throughput over loopback", "a bare reverse proxy", column{}, proxying},
		{"charter validate, 100 MB", "ajv", column{}, validatingLines},
		{"charter validate, real data sets", "Blaze", column{}, validatingDataSets},
		{"charter gen", "the faster of ogen and oapi-codegen", byContract("charter gen"), generating},
		{"Compiling generated code", "ogen", byContract("Compiling"), compiling},
		{"charter diff", "oasdiff", column{}, diffing},
		{"Throughput on two cores", "one core", column{}, scaling},
	}
}

func main() {
	flag.Parse()
	if *serve != "" {
		serveSide(*serve)
		return
	}
	if *half != "all" && *half != "tuned" && *half != "held-out" {
		log.Fatalf("-inputs is %q, and must be tuned, held-out or all", *half)
	}
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	folderNamedBy(workload.PayloadsVariable, "real payloads")
	work, input, _ := strings.Cut(*only, "/")
	works, inputs := regexp.MustCompile("(?i)"+work), regexp.MustCompile(input)
	var results []result
	for _, r := range rows() {
		if !works.MatchString(r.work + ", against " + r.against) {
			continue
		}
		if outcomes := r.run(inputs); len(outcomes) > 0 {
			results = append(results, result{r, outcomes})
		}
	}
	if len(results) > 0 {
		printReport(results)
	}
	if *chart != "" {
		check(os.WriteFile(*chart, drawChart(results), 0o644))
	}
}

// run measures the inputs that the flags select, and prints each outcome.
func (r row) run(inputs *regexp.Regexp) (outcomes []outcome) {
	fmt.Printf("%s, against %s\n", r.work, r.against)
	for _, c := range r.cases() {
		if !inputs.MatchString(c.name) || *half != "all" && *half != c.set() {
			continue
		}
		ours, peer := c.sides()
		switch {
		case ours == nil:
		case *verify:
			ours()
			peer()
			fmt.Printf("  %-24s ok\n", c.name)
		default:
			o := alternate(ours, peer, cmp.Or(c.rounds, *rounds))
			o.input = c.input
			fmt.Printf("  %-24s %12v %12v %7.2fx\n", o.name, o.ours, o.peer, o.ratio)
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}
