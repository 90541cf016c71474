package retry

import (
	"crypto/tls"
	"errors"
	"math"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

// delayAfter returns how long to wait after the attempt with a number has failed, and whether to try again at all.
func (p *Policy) delayAfter(failed impl.Attempt, number int, first time.Duration) (time.Duration, bool) {
	delay := p.backoff(number, first)
	if failed.Broken {
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](failed.Err)
		return delay, !untrusted && !errors.Is(failed.Err, http.ErrSchemeMismatch)
	}
	refused, ok := failed.Err.(*runtime.ResponseError) //nolint:errorlint // a wrapped one is from an editor or a credential source
	if !ok || refused.Status < http.StatusBadRequest {
		return 0, false
	}
	asked, has := retryAfter(refused.Header)
	switch {
	case !has:
		return delay, slices.Contains(p.Statuses, refused.Status)
	case asked > p.MaxDelay:
		return 0, false
	}
	// Callers that were all told the same time should not all come back at once.
	return max(delay, min(asked+rand.N(min(asked, first)/2+1), p.MaxDelay)), true
}

// backoff returns a wait of at least first. Its growth stops where the random part still fits under MaxDelay.
func (p *Policy) backoff(number int, first time.Duration) time.Duration {
	grown := min(float64(first)*math.Exp2(float64(number-1)), float64(p.MaxDelay/3*2))
	return max(first, time.Duration(grown)+rand.N(time.Duration(grown)/2+1))
}

// retryAfter reads Retry-After. A date is compared with the response's own, since the two clocks may differ.
func retryAfter(header http.Header) (time.Duration, bool) {
	text := header.Get("Retry-After")
	// Past its range, ParseUint returns the largest value.
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(text)
	if err != nil {
		return 0, false
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(date.Sub(now), 0), true
}
