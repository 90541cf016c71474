package errorbody

import (
	"cmp"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Propose returns the places that the names of a schema's properties suggest. Its Message is empty if s has none for a message.
func Propose(m *model.Merger, s *model.Schema) (format runtime.ErrorFormat) {
	format.Message = findMessage(m, s)
	if format.Message == "" {
		return format
	}
	// near looks beside the message, and then in the objects around it.
	near := func(types wire.Types, names string) string {
		for at := format.Message; at != ""; {
			at = Parent(at)
			for name := range strings.FieldsSeq(names) {
				if key := keyAmong(m, SchemaAt(m, s, at), types, name); key != "" && !strings.HasPrefix(format.Message+"/", at+key+"/") && at+key != format.Code {
					return at + key
				}
			}
		}
		return ""
	}
	number := near(wire.Integer, "errorcode code")
	format.Code = near(wire.String, "errorcode code errorkind errortype errorid reason kind")
	// In Google's form, "status" has the code and "code" has the status.
	if status := near(wire.String, "status"); format.Code == "" && status != "" && synonym(runtime.ErrValidationFailed, ListedAt(m, s, status)) != nil {
		format.Code = status
	}
	if format.Code == "" && !strings.Contains(m.Flat(SchemaAt(m, s, number)).Description, "HTTP") {
		format.Code = number
	}
	format.Code = cmp.Or(format.Code, near(wire.String, "type error name"))
	format.Status = near(wire.Integer, "status statuscode httpstatus httpstatuscode httpcode code")
	format.Title, format.Instance = near(wire.String, "title"), near(wire.String, "instance")
	if list, _, inList := strings.Cut(format.Message+"/", "/"+wire.FirstItem+"/"); inList {
		format.Violations = list
	} else if list := near(wire.Array, "errors violations fields fielderrors invalidparams validationerrors issues details"); list != "" && findMessage(m, SchemaAt(m, s, list)) != "" {
		format.Violations = list
	}
	return format
}
