package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// result is a row with what was measured of it.
type result struct {
	row
	outcomes []outcome
}

// column is where the report lists a row's ratio for each input. Rows may share one. The zero value is nowhere.
type column struct{ table, name string }

// printReport prints the results as Markdown tables.
func printReport(results []result) {
	printHeader("Work", "Against", "Worst input", "Geometric mean", "Tuned: worst / mean (inputs)", "Held out: worst / mean (inputs)")
	var tables []string
	for _, r := range results {
		lowest := worst(r.outcomes)
		printCells(r.work, r.against, fmt.Sprintf("%.2fx (%s)", lowest.ratio, lowest.name), fmt.Sprintf("%.2fx", geometricMean(r.outcomes)),
			summary(r.outcomes, false), summary(r.outcomes, true))
		if r.column.table != "" {
			tables = appendNew(tables, r.column.table)
		}
	}
	for _, table := range tables {
		printByInput(table, results)
	}
}

func summary(all []outcome, heldOut bool) string {
	half := slices.DeleteFunc(slices.Clone(all), func(o outcome) bool { return o.heldOut != heldOut })
	if len(half) == 0 {
		return ""
	}
	return fmt.Sprintf("%.2fx / %.2fx (%d)", worst(half).ratio, geometricMean(half), len(half))
}

func worst(outcomes []outcome) outcome {
	return slices.MinFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.ratio, b.ratio) })
}

func geometricMean(outcomes []outcome) float64 {
	sum := 0.0
	for _, o := range outcomes {
		sum += math.Log(o.ratio)
	}
	return math.Exp(sum / float64(len(outcomes)))
}

// printByInput prints a line for each input of a table, the tuned ones first.
func printByInput(table string, results []result) {
	type cell struct{ input, column string }
	var columns []string
	var inputs []input
	ratios := map[cell]string{}
	for _, r := range results {
		if r.column.table != table {
			continue
		}
		columns = appendNew(columns, r.column.name)
		for _, o := range r.outcomes {
			inputs, ratios[cell{o.name, r.column.name}] = appendNew(inputs, o.input), fmt.Sprintf("%.2fx", o.ratio)
		}
	}
	slices.SortStableFunc(inputs, func(a, b input) int { return strings.Compare(b.set(), a.set()) })
	printHeader(append([]string{table, "Set", "Size"}, columns...)...)
	for _, in := range inputs {
		cells := []string{in.name, in.set(), in.describeSize()}
		for _, name := range columns {
			cells = append(cells, ratios[cell{in.name, name}])
		}
		printCells(cells...)
	}
}

// set returns the value of the flag -inputs that selects in.
func (in input) set() string {
	if in.heldOut {
		return "held-out"
	}
	return "tuned"
}

func (in input) describeSize() string {
	mean := in.size / max(in.count, 1)
	text := fmt.Sprintf("%d B", mean)
	if mean >= 2000 {
		text = fmt.Sprintf("%d KB", (mean+500)/1000)
	}
	if in.count > 1 {
		return fmt.Sprintf("%d × %s", in.count, text)
	}
	return text
}

func appendNew[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

func printHeader(names ...string) {
	fmt.Println()
	printCells(names...)
	fmt.Println(strings.Repeat("|---", len(names)) + "|")
}

func printCells(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
