package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/charter/charter/ledger"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/project/rulebook"
	"github.com/charter/charter/schemas/report/suggest"
)

// Explain describes a rule, or an error code of the project that dir is in.
// The result is a [rulebook.Explanation] or a [*ledger.CodeUse].
func Explain(ctx context.Context, dir, name string) (fmt.Stringer, error) {
	var known []string
	for _, rule := range rulebook.Rules() {
		known = append(known, string(rule.Name))
		if string(rule.Name) == name {
			return rule.Explained(), nil
		}
	}
	contract := &model.Contract{}
	p, err := project.Open(dir)
	if err == nil {
		contract, err = p.Contract()
	}
	if err != nil && !errors.Is(err, project.ErrNotFound) {
		return nil, err
	}
	for _, use := range ledger.CodeUses(contract) {
		known = append(known, use.Code)
		if use.Code != name && use.Code != contract.ErrorBody.StandardFor(name) {
			continue
		}
		if p == nil {
			use.NotChecked = "this folder is in no project"
			return use, nil
		}
		return use, newShared(p.Root, p).newRun(ctx, p, contract).FindEmitters(use)
	}
	return nil, fmt.Errorf("%q is neither a rule nor an error code of this project\n%s", name, suggest.Hint(name, known))
}
