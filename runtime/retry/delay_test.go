package retry

import (
	"net/http"
	"testing"
	"time"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/impl"
)

func FuzzAWaitHonoursRetryAfterAndStaysBounded(f *testing.F) {
	const date = "Wed, 21 Oct 2015 07:28:00 GMT"
	for _, seed := range []string{"0", "59", "60", "61", "-1", "99999999999999999999", "99999999999x", "Wed, 21 Oct 2015 07:28:30 GMT", "Fri Dec 31 23:59:59 9999"} {
		f.Add(seed, date, uint8(1))
	}
	f.Add(date, "Mon Jan  1 00:00:00 0001", uint8(255))
	policy := newRepeater(Policy{}, 4, never)
	f.Fuzz(func(t *testing.T, value, now string, attempt uint8) {
		header := http.Header{"Retry-After": {value}, "Date": {now}}
		asked, _ := retryAfter(header)
		failed := impl.Attempt{Err: &runtime.ResponseError{Status: http.StatusTooManyRequests, Header: header}}
		delay, again := policy.delayAfter(failed, int(attempt)+1, policy.Delay)
		asked -= time.Second // without a Date, the clock has moved on
		if again && (delay < max(asked, policy.Delay) || delay > policy.MaxDelay) || !again && asked < policy.MaxDelay-time.Second {
			t.Errorf("asked for %v, and got %v, %v", asked+time.Second, delay, again)
		}
	})
}
