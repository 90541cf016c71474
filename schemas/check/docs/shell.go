package docs

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/check/docs/internal/curl"
	"github.com/charter/charter/schemas/check/docs/internal/label"
	"github.com/charter/charter/schemas/check/docs/internal/message"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// shellLanguages lists the languages in which pages write commands.
var shellLanguages = []string{
	"sh", "bash", "zsh", "shell", "shellscript", "shell-script", "console", "terminal", "shell-session", "shellsession", "sh-session",
	"curl", "http", "text", "txt", "plaintext", "",
}

// mayHaveCurl also takes a command that is labelled as another language, unless that is a shell with other quoting rules.
func mayHaveCurl(f *fence.Fence) bool {
	return slices.Contains(shellLanguages, f.Language) ||
		bytes.HasPrefix(f.Body, []byte("curl ")) && !slices.Contains([]string{"powershell", "pwsh", "ps", "ps1", "cmd", "bat", "batch", "dos", "fish"}, f.Language)
}

// checkCurl checks the fence's curl commands, and reports whether it has any.
func (fc *fenceCheck) checkCurl() bool {
	if len(fc.fence.Body) > curl.MaxSize {
		fc.uncheckedReason = "the fence is longer than 512 KiB, so no command in it is read"
		return false
	}
	requests := curl.Requests(fc.fence.Body)
	if len(requests) == 0 {
		return false
	}
	fc.extended = true
	switch {
	case fc.fence.Schema != "":
		fc.checkLastBody(requests)
	case fc.fence.Status != "":
		fc.fail(rule.DocsMarker, problemf("Remove it, or show the response in a fence of its own.", "status= binds nothing: a curl command is a request"))
	case fc.fence.Operation != "":
		if op := fc.operation(); op != nil {
			fc.checkBoundCurl(requests, op)
		}
		return true
	}
	for _, m := range requests {
		if len(fc.fatal) == 0 || !fc.bound() {
			fc.checkCommand(m)
		}
	}
	return true
}

// checkBoundCurl checks the commands that call op, whatever their host. The others are checked as if there
// were no marker, since an example may need them first. If none calls op, each is an error.
func (fc *fenceCheck) checkBoundCurl(requests []*message.Message, op *model.Operation) {
	calls := func(m *message.Message) bool {
		routed, _ := fc.route(m.Method, m.Target)
		return routed == op
	}
	isCalled := slices.ContainsFunc(requests, calls)
	for _, m := range requests {
		switch {
		case m.Curl.Broken != nil:
			fc.failBroken(m)
		case isCalled && !calls(m):
			fc.checkCommand(m)
		default:
			fc.checkRequest(m, op)
		}
	}
}

func (fc *fenceCheck) failBroken(m *message.Message) {
	fc.fatal = append(fc.fatal, finding.Errorf(rule.DocsSyntax, m.Curl.Broken.Pos, "%s", m.Curl.Broken.Message).
		WithFix("%s", m.Curl.Broken.Fix))
}

func (fc *fenceCheck) checkCommand(m *message.Message) {
	if host := splitAddress(m.Target).host; fc.kindOfHost(host) == otherHost {
		fc.showsRequest = true
		fc.uncheckedReason = cmp.Or(fc.uncheckedReason, "the host "+host+" is not one of the contract's servers")
		return
	}
	if fc.passesOver(label.Wrong(fc.fence.Lead) || label.Wrong(m.Curl.Comment)) {
		fc.showsRequest = true
		return
	}
	if m.Curl.Broken != nil {
		if len(fc.methodsAt(m.Target)) > 0 {
			fc.failBroken(m)
		}
		fc.uncheckedReason = m.Curl.Broken.Message
		return
	}
	if fc.checkRequest(m, nil) == nil {
		fc.warnAboutRoute(m)
	}
}

func (fc *fenceCheck) warnAboutRoute(m *message.Message) {
	address := splitAddress(m.Target)
	host := fc.kindOfHost(address.host)
	// What is left out may be the method. A file on a made-up host is rarely part of the API.
	methods := fc.methodsAt(m.Target)
	unknownMethod := len(methods) > 0 && (m.Elided || isPlaceholder(m.Method))
	isFile := host == placeholderHost && strings.Trim(path.Ext(address.path), ".0123456789") != ""
	if host == otherHost || unknownMethod || isFile || fc.isOtherLocalServer(address) || fc.lacksAPIPrefix(address) || !fc.isUnderBasePath(address) || fc.mayMatchRoute(address) {
		return
	}
	fix := fc.routeHint(address)
	if len(methods) > 0 {
		fix = "The path takes " + strings.Join(methods, ", ") + "."
	}
	fc.warn(rule.DocsUnknownRoute, m.Pos, problemf(fix, "no route matches %s %s", m.Method, address.path))
}

// chooseContentType gives a body whose type the command does not name the type that is meant, and warns
// if that is not what curl sends.
func (fc *fenceCheck) chooseContentType(m *message.Message, op *model.Operation) {
	if m.Curl == nil || !m.Curl.ImpliedType || op.Body == nil || len(op.Body.Content) == 0 {
		return
	}
	sent := m.Header.Get("Content-Type")
	find := func(matches func(string) bool) int {
		return slices.IndexFunc(op.Body.Content, func(media *model.Media) bool { return matches(media.Type) })
	}
	asJSON := find(mediatype.IsJSON)
	accepted := find(func(t string) bool { return mediatype.Essence(t) == sent || t == "*/*" }) >= 0
	var meant string
	switch {
	case asJSON >= 0 && (looksLikeJSON(m.Body) || !accepted && !bytes.Contains(m.Body, []byte("="))):
		meant = op.Body.Content[asJSON].Type
	case accepted || asJSON >= 0 || strings.HasPrefix(op.Body.Content[0].Type, "multipart/"):
		return
	default:
		meant = op.Body.Content[0].Type
	}
	m.Header.Set("Content-Type", meant)
	if !m.Elided && !fc.fence.Partial {
		fc.warn(rule.DocsContentType, m.Pos, problemf("Add -H 'Content-Type: "+meant+"'.",
			"curl sends this body as %s, but it is %s", cmp.Or(sent, "no type"), meant))
	}
}
