package guard

import (
	"bytes"
	"io"
	"mime"
	"regexp"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/mediatype"
)

const unclearParameters = "has parameters that other servers may read in another way"

// checkBody looks for other readings of the body. keepsBody is set if even an undeclared one will be forwarded.
func (c ambiguityCheck) checkBody(keepsBody bool) {
	media, kind := c.BodyMedia()
	if media == nil {
		if c.Route().Body == nil && c.Request().ContentLength != 0 {
			c.checkUndeclaredBody(keepsBody)
		}
		return
	}
	contentType := c.ContentType()
	if contentType != media.Type && !kind.Raw() && !hasPlainParameters(contentType) && !onlyUTF8.MatchString(contentType) {
		c.report(runtime.InHeader, "Content-Type", unclearParameters)
		return
	}
	switch kind {
	case runtime.MediaJSON:
	case runtime.MediaForm:
		c.checkForm(string(c.BodyBytes()), c.forms[media])
	case runtime.MediaMultipart:
		c.checkMultipart(media, contentType)
	case runtime.MediaLines:
		body := c.BodyBytes()
		if bytes.Count(body, []byte("\r")) > bytes.Count(body, []byte("\r\n")) {
			c.report(runtime.InBody, "", "has a carriage return inside a line, at which other servers split it")
		}
	default:
		if c.query.exact != nil {
			c.checkOpaqueBody(media, contentType)
		}
	}
}

// checkOpaqueBody checks a body whose fields were not read. If it is labelled as a form, many servers merge them with the query.
func (c ambiguityCheck) checkOpaqueBody(media *runtime.Media, contentType string) {
	switch labelled, _ := mediatype.Syntax(mediatype.Essence(contentType)); {
	case labelled == runtime.MediaMultipart:
		c.checkRawMultipart(contentType)
	case labelled == runtime.MediaForm && strings.Contains(media.Type, "*"):
		// Any large file has bytes that read as a field, so a search would refuse uploads at random.
		c.report(runtime.InHeader, "Content-Type", "calls the body a form, from which many servers would read query parameters: send its own type, or application/octet-stream")
	}
}

// checkUndeclaredBody refuses a body that says something, since it can be neither checked nor dropped.
// Many clients send an empty object, an empty list or null where they have nothing to send.
func (c ambiguityCheck) checkUndeclaredBody(keepsBody bool) {
	const longest = 16
	r := c.Request()
	says := r.ContentLength > longest
	if !says && !keepsBody && r.Body != nil {
		start, _ := io.ReadAll(io.LimitReader(r.Body, longest+1)) // a body that fails is dropped too
		text := strings.Join(strings.Fields(string(start)), "")
		says = len(start) > longest || !slices.Contains([]string{"", "{}", "[]", "null", `""`}, text)
	}
	if says {
		c.report(runtime.InBody, "", "is not declared, so it cannot be checked")
	}
}

func (c ambiguityCheck) checkForm(form string, fields *nameSet) {
	c.checkFields(runtime.InBody, form, fields, &c.query)
	if !fields.hasLists {
		return
	}
	if split := escapedCommas.Replace(form); split != form && !c.AcceptsBody([]byte(split)) {
		c.report(runtime.InBody, "", splitsAtEscapedComma)
	}
}

// onlyUTF8 matches a Content-Type whose parameters only say UTF-8, perhaps twice or as in "application/json; utf-8".
var onlyUTF8 = regexp.MustCompile(`(?i)^([^;]+)(;\s*(charset\s*=\s*)?"?utf-?8"?\s*)+$`)

// decidingParameter matches what a simple parser may take for a parameter that decides how a body is read.
var decidingParameter = regexp.MustCompile(`(?i)(charset|boundary)\s*[=*]`)

// hasPlainParameters reports whether a Content-Type is well formed and has its charset and its boundary
// only once: not repeated, not inside a quoted text, and not in the form of RFC 2231, which few servers read.
func hasPlainParameters(contentType string) bool {
	_, written, has := strings.Cut(contentType, ";")
	if !has || strings.EqualFold(strings.TrimSpace(written), "charset=utf-8") {
		return true
	}
	_, parameters, err := mime.ParseMediaType(contentType)
	for _, match := range decidingParameter.FindAllStringSubmatch(written, -1) {
		name := strings.ToLower(match[1])
		value, given := parameters[name]
		if !given || match[0] != match[1]+"=" || strings.Contains(value, ";") {
			return false
		}
		delete(parameters, name)
	}
	return err == nil && !strings.Contains(written, `\`)
}
