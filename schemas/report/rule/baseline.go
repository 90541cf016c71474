package rule

// The rules of the baseline.
const (
	BaselineInvalid ID = "baseline-invalid"
	BaselineStale   ID = "baseline-stale"
	BaselineGrown   ID = "baseline-grown"
)
