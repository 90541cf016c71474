package errorbody

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
)

// This file finds, among the values that a schema lists, the one that means what a standard code means.

var builtinCodes = slices.Concat(runtime.StandardCodes(), runtime.GatewayCodes())

// usualNames has what APIs call a failure with each status, besides the status's own text. The most telling come first.
var usualNames = map[int]string{
	http.StatusBadRequest:            "validation invalid_argument invalid_request invalid_input invalid_parameter invalid_parameters invalid malformed client",
	http.StatusUnauthorized:          "authentication authentication_required authentication_failed not_authenticated invalid_credentials invalid_api_key invalid_token auth",
	http.StatusForbidden:             "access_denied permission insufficient_permissions not_authorized authorization auth",
	http.StatusNotFound:              "resource_missing",
	http.StatusConflict:              "already_exists aborted",
	http.StatusPreconditionFailed:    "failed_precondition",
	http.StatusRequestEntityTooLarge: "request_too_large content_too_large entity_too_large too_large",
	http.StatusUnsupportedMediaType:  "invalid_content_type unsupported_content_type",
	http.StatusTooManyRequests:       "rate_limit rate_limit_exceeded throttled resource_exhausted",
	http.StatusInternalServerError:   "internal server unexpected_failure unexpected api unknown",
	http.StatusNotImplemented:        "unimplemented",
	http.StatusServiceUnavailable:    "unavailable temporarily_unavailable overloaded",
	http.StatusGatewayTimeout:        "timeout deadline_exceeded",
}

// bareName returns the letters and digits of a name in lower case, without the words that only say that it is an error.
func bareName(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
	name = strings.TrimPrefix(strings.TrimPrefix(name, "error"), "err")
	return strings.TrimSuffix(strings.TrimSuffix(name, "error"), "exception")
}

// synonym returns the value that is another name for code, or nil.
func synonym(code runtime.Code, values []*source.Node) *source.Node {
	names := append([]string{code.Name(), http.StatusText(code.Status()), strconv.Itoa(code.Status())}, strings.Fields(usualNames[code.Status()])...)
	for _, name := range names {
		name = bareName(name)
		if i := slices.IndexFunc(values, func(v *source.Node) bool { return bareName(v.Text) == name }); i >= 0 {
			return values[i]
		}
	}
	return nil
}

// generalCode returns the code that says only whose fault a failure is.
func generalCode(code runtime.Code) runtime.Code {
	if code.Status() >= http.StatusInternalServerError {
		return runtime.ErrInternalError
	}
	return runtime.ErrValidationFailed
}

// closest returns the synonym of code or else of its general code, or nil.
func closest(code runtime.Code, values []*source.Node) *source.Node {
	return cmp.Or(synonym(code, values), synonym(generalCode(code), values))
}

// ListedAt returns the texts and numbers that s lists for the value at a pointer.
func ListedAt(m *model.Merger, s *model.Schema, pointer string) (values []*source.Node) {
	for _, form := range forms(m, SchemaAt(m, s, pointer)) {
		for _, v := range form.Enum {
			if (v.Kind == source.String || v.Kind == source.Number) && !hasText(values, v.Text) {
				values = append(values, v)
			}
		}
	}
	return values
}

func hasText(values []*source.Node, text string) bool {
	return slices.ContainsFunc(values, func(v *source.Node) bool { return v.Text == text })
}

// ProposeSpellings returns the entries of "codes" that the contract calls for: those of the standard
// codes whose names the body, or a response with their status, does not list. pointer is that of the code.
func ProposeSpellings(m *model.Merger, c *model.Contract, body *model.Schema, pointer string) (spellings []source.Member) {
	if pointer == "" {
		return nil
	}
	all := ListedAt(m, body, pointer)
	for _, code := range builtinCodes {
		values := all
		if narrowed := listedByResponses(m, c, body, pointer, code.Status()); narrowed != nil {
			values = narrowed
		}
		if values == nil || hasText(values, code.Name()) {
			continue
		}
		value := synonym(code, values)
		if len(values) != len(all) { // a response lists them, so each is meant for this status
			value = cmp.Or(closest(code, values), values[0])
		}
		if value != nil {
			spellings = append(spellings, source.Member{Key: code.Name(), Value: value})
		}
	}
	return spellings
}

// listedByResponses returns the codes that are common to the responses that list any for a status, or nil.
func listedByResponses(m *model.Merger, c *model.Contract, body *model.Schema, pointer string, status int) (common []*source.Node) {
	seen := map[*model.Schema]bool{nil: true}
	for _, op := range c.Operations {
		r := model.ResponseFor(op.Responses, strconv.Itoa(status))
		if r == nil || r.Status != strconv.Itoa(status) {
			continue
		}
		for _, media := range r.Content {
			if seen[media.Schema] {
				continue
			}
			seen[media.Schema] = true
			values := ListedAt(m, m.And(body, media.Schema), pointer)
			if values == nil {
				continue
			}
			if common != nil {
				values = slices.DeleteFunc(values, func(v *source.Node) bool { return !hasText(common, v.Text) })
			}
			if common = values; len(common) == 0 {
				return nil
			}
		}
	}
	return common
}
