package view

import "github.com/charter/charter/schemas/contract/model"

// DeprecationMark returns the words for something deprecated, such as "Deprecated 2027-01-01, sunset 2027-06-30", or "". dates may be nil.
func DeprecationMark(deprecated bool, dates *model.Deprecation) string {
	if dates == nil {
		return when(deprecated, "Deprecated")
	}
	date, sunset := model.DateText(dates.Date), model.DateText(dates.Sunset)
	return "Deprecated" + when(date != "", " "+date) + when(sunset != "", ", sunset "+sunset)
}
