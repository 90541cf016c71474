package oracle

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/charter/charter/runtime/format"
	"github.com/charter/charter/runtime/wire"
)

var (
	// exactFormats are those for which jsonschema/v5 passes the official test suite.
	exactFormats = []string{"date", "date-time", "time", "uuid", "ipv4", "ipv6", "json-pointer", "relative-json-pointer"}
	// closeFormats are those that it checks correctly for all but unusual strings.
	closeFormats = []string{"duration", "email", "hostname"}
)

// maxCloseLength leaves out long strings: unlike charter, jsonschema/v5 limits an email's local part to 64 bytes.
const maxCloseLength = 64

// formatCheck checks the format keyword.
type formatCheck struct {
	*Oracle
	name string
}

func (f formatCheck) Validate(ctx jsonschema.ValidationContext, v any) error {
	if !f.accepts(v) {
		return ctx.Error("format", "is not a valid %s", f.name)
	}
	return nil
}

func (f formatCheck) accepts(v any) bool {
	if n, ok := v.(json.Number); ok {
		low, high, sized := wire.IntegerFormat(f.name)
		return !sized || number(low).Cmp(number(string(n))) <= 0 && number(string(n)).Cmp(number(high)) <= 0
	}
	text, ok := v.(string)
	switch ownCheck := format.Lookup(f.name); {
	case !ok:
		return true
	case f.name == "int64":
		n, err := strconv.ParseInt(text, 10, 64)
		return err == nil && strconv.FormatInt(n, 10) == text
	case f.name == "uint64":
		n, err := strconv.ParseUint(text, 10, 64)
		return err == nil && strconv.FormatUint(n, 10) == text
	case ownCheck == nil:
		return true
	case slices.Contains(exactFormats, f.name):
		return jsonschema.Formats[f.name](text)
	case f.ownFormats:
		return ownCheck([]byte(text))
	case slices.Contains(closeFormats, f.name) && len(text) <= maxCloseLength:
		return jsonschema.Formats[f.name](text)
	case f.name == "byte":
		_, err := base64.StdEncoding.DecodeString(text)
		return err == nil
	}
	panic(abort("the format " + f.name + " has no independent check"))
}
