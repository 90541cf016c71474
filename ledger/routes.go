package ledger

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// CheckRoutes checks that each route is reachable, and has a client method and a handler.
func (a *Analysis) CheckRoutes() (finding.Report, error) {
	report := checkRouter(a.contract)
	for _, op := range slices.Concat(a.contract.Operations, a.contract.Webhooks) {
		if op.ServerOnly && strings.TrimSpace(op.Reason) == "" {
			report.Findings = append(report.Findings, finding.Errorf(rule.ReasonMissing, op.Node.KeyPos("x-charter-audience"), "%s is server-only, and does not say why", op.ID).
				WithFix("Add x-charter-reason beside it, or give the operation a client method."))
		}
	}
	code, err := a.code()
	if err != nil {
		return report, err
	}
	if code.whyAbsent != "" {
		report.NotChecked = append(report.NotChecked, "routes: client methods and handlers, because "+code.whyAbsent)
		return report, nil
	}
	parts := a.project.Config.Generate.Parts
	if slices.Contains(parts, "client") {
		report.Add(code.checkClient())
	} else {
		report.NotChecked = append(report.NotChecked, "routes: client methods, because generate.parts has no client")
	}
	if slices.Contains(parts, "server") {
		report.Add(code.checkHandlers())
	} else {
		report.NotChecked = append(report.NotChecked, "routes: handlers, because generate.parts has no server")
	}
	return report, nil
}

// checkRouter sends a request for each route through the router that servers use.
func checkRouter(c *model.Contract) (report finding.Report) {
	served := model.Served(c.Operations)
	router := compile.NewRouter(served)
	for _, op := range served {
		switch found := router.Resolve(op); found {
		case op:
		case nil:
			report.Findings = append(report.Findings, finding.Errorf(rule.RouteUnreachable, op.Pos, "no request reaches %s %s", op.Method, op.Path).
				WithFix("Give it a path that a URL can have."))
		default:
			report.Findings = append(report.Findings, finding.Errorf(rule.RouteUnreachable, op.Pos, "a request for %s is served by %s, at %s %s", op.ID, found.ID, found.Method, found.Path).
				WithFix("Give one of the two another path or method, or merge them."))
		}
	}
	report.Checked = []string{"routes: " + finding.Count(len(served), "route") + " through the router"}
	return report
}

func (c *goCode) checkClient() (report finding.Report) {
	methods := 0
	for _, op := range c.served {
		if op.ServerOnly {
			continue
		}
		methods++
		if c.method(c.names.Names.Client, op) == nil {
			report.Findings = append(report.Findings, finding.Errorf(rule.ClientMissing, op.Pos, "the client has no method for %s", op.ID).
				WithFix("Run charter gen. If no client may call it, mark it x-charter-audience: server-only, with an x-charter-reason."))
		}
	}
	report.Checked = []string{"routes: " + finding.Count(methods, "client method")}
	return report
}

func (c *goCode) checkHandlers() (report finding.Report) {
	found, missing := 0, 0
	for _, op := range c.served {
		switch handlers := c.handlers[op]; {
		case c.interfaceMethod(op) == nil:
			report.Findings = append(report.Findings, staleCode(op.Pos, op.ID))
		case len(handlers) == 0:
			missing++
		case !c.implemented(op):
			report.Findings = append(report.Findings, finding.Warnf(rule.OperationStub, c.Position(handlers[0].Pos()), "%s is still a stub, and answers 501", op.ID).
				WithFix("Write the handler, or mark the operation x-charter-planned: true."))
			fallthrough
		default:
			found++
		}
	}
	report.Checked = []string{"routes: " + finding.Count(found, "handler")}
	if missing > 0 {
		report.NotChecked = []string{"routes: " + finding.Count(missing, "operation") + " whose handler is not in this module"}
	}
	return report
}
