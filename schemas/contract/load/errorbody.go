package load

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/errorbody"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
	"github.com/charter/charter/schemas/report/suggest"
)

// errorBody reads a document's x-charter-error-body. Several documents may have it, if they agree.
func (l *loader) errorBody(v locatedNode) {
	block := l.expect(v, source.Object)
	if block.Node == nil {
		return
	}
	if first := l.contract.ErrorBody; first != nil {
		if !bytes.Equal(first.Node.JSON(), block.JSON()) {
			l.fail(rule.ExtensionInvalid, v, "Declare it once.", "x-charter-error-body is declared differently in %s", first.Pos.File)
		}
		return
	}
	l.rejectUnknownKeys(block, "schema", "mediaType", "code", "message", "title", "status", "instance", "violations", "details", "codes", "constants")
	b := &model.ErrorBody{Pos: v.key, Node: block.Node, Schema: l.schema(block.get("schema"))}
	if b.Schema == nil || block.Get("code") == nil && block.Get("message") == nil {
		l.fail(rule.ExtensionInvalid, v, "Write a block such as {schema: {$ref: '#/components/schemas/Error'}, code: /code, message: /message}.",
			"x-charter-error-body needs a schema, and a place for the code or the message")
		return
	}
	b.MediaType = l.readString(block.get("mediaType"))
	if b.MediaType != "" && (!mediatype.IsJSON(b.MediaType) || strings.Contains(b.MediaType, "*")) {
		l.fail(rule.ExtensionInvalid, block.get("mediaType"), "Write application/json, or a type that ends in +json.", "an error body must be JSON, and %q is not", b.MediaType)
	}
	l.readPlaces(b, block)
	l.readSpellings(b, block.get("codes"))
	for entry := range l.expect(block.get("constants"), source.Object).children() {
		if l.checkPointer(entry, entry.name) {
			b.Constants = append(b.Constants, source.Member{Key: entry.name, Pos: entry.key, Value: entry.Node})
		}
	}
	l.contract.ErrorBody = b
}

// readPlaces reads the pointers that say where each fact of a failure goes.
func (l *loader) readPlaces(b *model.ErrorBody, block locatedNode) {
	taken := map[string]string{}
	place := func(key string) string {
		v := block.get(key)
		if v.Node == nil {
			return ""
		}
		pointer := l.readString(v)
		if !l.checkPointer(v, pointer) {
			return ""
		}
		// Violations may take the place of the message, where that is a text or a list.
		if other := taken[pointer]; other != "" && (other != "message" || key != "violations") {
			l.fail(rule.ExtensionInvalid, v, "Give it a place of its own, or remove it.", "%s and %s are both at %s", other, key, pointer)
		}
		taken[pointer] = key
		return pointer
	}
	b.Code, b.Message, b.Title, b.Status, b.Instance = place("code"), place("message"), place("title"), place("status"), place("instance")
	b.Violations = place("violations")
	if details := block.Get("details"); details == nil {
		b.Details = errorbody.Parent(cmp.Or(b.Code, b.Message))
	} else if !details.Is(source.String) || details.Text != "" {
		b.Details = place("details")
	}
}

var memberPointer = lazyregexp.New(`^(/([^/~]|~[01])+)+$`)

func (l *loader) checkPointer(at locatedNode, pointer string) bool {
	if memberPointer.MatchString(pointer) {
		return true
	}
	l.fail(rule.ExtensionInvalid, at, "Write /"+cmp.Or(meantPointer(pointer), "error/code")+".", "%q is not a JSON Pointer to a value in the error body", pointer)
	return false
}

func (l *loader) readSpellings(b *model.ErrorBody, v locatedNode) {
	var names []string
	for _, code := range slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes()) {
		names = append(names, code.Name())
	}
	if v.Node != nil && b.Node.Get("code") == nil {
		l.fail(rule.ExtensionInvalid, v, "Say where the code goes, as in code: /code.", "codes has no effect, because the error body has no code")
	}
	for entry := range l.expect(v, source.Object).children() {
		switch {
		case !slices.Contains(names, entry.name):
			l.fail(rule.ExtensionInvalid, entry, cmp.Or(suggest.Hint(entry.name, names), "Put the standard code first, as in VALIDATION_FAILED: bad_request."), "%s is not a standard code", entry.name)
		case entry.Str() == "" && (entry.Kind != source.Number || !wire.IsInteger(entry.Text)):
			l.fail(rule.ExtensionInvalid, entry, "", "the spelling of %s must be a text or an integer", entry.name)
		default:
			b.Spellings = append(b.Spellings, source.Member{Key: entry.name, Pos: entry.key, Value: entry.Node})
		}
	}
}

// completeErrors checks the codes' details, and works out the body of each code. That takes schemas without errors.
func (l *loader) completeErrors() {
	if len(l.contract.ErrorSchemas()) > 0 && !l.findings.Failed() {
		l.findings = append(l.findings, errorbody.Complete(l.contract)...)
	}
}
