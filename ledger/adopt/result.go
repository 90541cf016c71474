package adopt

// Result is what a run wrote and found.
type Result struct {
	// Lines say it to the user, with the next steps.
	Lines []string `json:"-"`

	Written []string `json:"written,omitempty"`
	// Candidates has the codes of each likely carrier, if the project has no carrier.
	Candidates map[string][]string `json:"candidates,omitempty"`
	// Codes are those that the ledger lacked.
	Codes []string `json:"codes,omitempty"`
	// Unemitted are the constants that nothing emits, and Computed the places where a code is computed at run time.
	Unemitted []string `json:"unemitted,omitempty"`
	Computed  []string `json:"computed,omitempty"`
	// Baseline counts the errors that the baseline excuses, and Errors those that it does not.
	Baseline int `json:"baseline"`
	Errors   int `json:"errors"`
}

func (a *adoption) result() *Result {
	r := &Result{
		Lines: a.summary(), Written: a.changed(), Candidates: map[string][]string{},
		Unemitted: a.survey.Unemitted, Computed: a.survey.Computed, Baseline: len(a.baseline), Errors: len(a.remaining),
	}
	for _, c := range a.survey.Candidates {
		r.Candidates[c.Name] = c.Codes
	}
	for _, row := range a.survey.Rows {
		r.Codes = append(r.Codes, row.Code)
	}
	return r
}
