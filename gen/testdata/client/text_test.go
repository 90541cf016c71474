package app

import (
	"bufio"
	"encoding/csv"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

const rows = 200_000 // about 12 MiB

func writeRows(w io.Writer, count int) error {
	out := csv.NewWriter(w)
	for i := range count {
		if err := out.Write([]string{strconv.Itoa(i), strings.Repeat("é", 28)}); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// eachServer runs a test on the generated server alone, and with response validation behind middleware.
func eachServer(t *testing.T, timeout time.Duration, test func(*testing.T, *service, *api.Client)) {
	for name, handler := range map[string]func(*service) http.Handler{
		"server": func(s *service) http.Handler { return api.NewServer(s, s, quiet) },
		"middleware": func(s *service) http.Handler {
			return api.Middleware(quiet)(api.NewServer(s, s, quiet, runtime.WithResponseValidation()))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := new(service)
			server := httptest.NewUnstartedServer(handler(s))
			server.Config.WriteTimeout = timeout
			server.Start()
			defer server.Close()
			test(t, s, must(api.NewClient(server.URL)))
		})
	}
}

func TestALongTextArrivesWhileItIsWritten(t *testing.T) {
	eachServer(t, 0, func(t *testing.T, s *service, client *api.Client) {
		arrived := make(chan bool)
		s.export = func(w io.Writer) error {
			err := writeRows(w, rows)
			<-arrived
			return err
		}
		file := must(client.Export(t.Context()))
		defer file.Close()
		wantText(t, file.ContentType, "text/csv; charset=utf-8")
		lines, count := bufio.NewScanner(file), 0
		for lines.Scan() {
			count++
			if count == 1 {
				close(arrived)
			}
		}
		if count != rows || lines.Err() != nil {
			t.Errorf("got %d rows, and %v", count, lines.Err())
		}
	})
}

func TestALongTextNeedsNoMarkToArriveAsAString(t *testing.T) {
	eachServer(t, 0, func(t *testing.T, s *service, client *api.Client) {
		s.export = func(w io.Writer) error { return writeRows(w, rows) }
		text, err := client.Summary(t.Context())
		if err != nil || len(text) <= 8<<20 || strings.Count(text, "\n") != rows {
			t.Errorf("got %d bytes, and %v", len(text), err)
		}
	})
}

func TestAStringStillHasALimit(t *testing.T) {
	f := start(t, answer(200, "", "Content-Type", "text/csv", "Content-Length", "67108865"), answer(200, "123456", "Content-Type", "text/csv"))
	_, err := f.Summary(t.Context())
	wantError(t, err, "67108864 bytes. To stream a longer text, give its media type x-charter-stream")
	_, err = f.with(runtime.WithLimits(runtime.Limits{Body: 5})).Summary(t.Context())
	wantError(t, err, "The limit is 5 bytes")
}

func TestACutTextIsAnError(t *testing.T) {
	eachServer(t, 0, func(t *testing.T, s *service, client *api.Client) {
		for name, export := range map[string]func(io.Writer) error{
			"at once": func(io.Writer) error { return errors.New("no rows") },
			"late":    func(w io.Writer) error { return errors.Join(writeRows(w, rows/50), errors.New("no more rows")) },
			"EOF":     func(io.Writer) error { return io.EOF },
			"panic":   func(w io.Writer) error { panic(writeRows(w, rows/50)) },
		} {
			s.export = export
			file := must(client.Export(t.Context()))
			if n, err := io.Copy(io.Discard, file); err == nil {
				t.Errorf("%s: %d bytes look complete", name, n)
			}
			file.Close()
		}
	})
}

func TestALongTextOutlastsTheWriteTimeout(t *testing.T) {
	const timeout = 500 * time.Millisecond
	eachServer(t, timeout, func(t *testing.T, s *service, client *api.Client) {
		s.export = func(w io.Writer) error {
			time.Sleep(timeout * 3 / 2)
			_, err := io.WriteString(w, "late")
			return err
		}
		file := must(client.Export(t.Context()))
		defer file.Close()
		wantText(t, string(must(io.ReadAll(file))), "late")
	})
}

func TestACallerWhoLeavesStopsTheWriter(t *testing.T) {
	eachServer(t, 0, func(t *testing.T, s *service, client *api.Client) {
		stopped := make(chan bool)
		s.export = func(w io.Writer) (err error) {
			defer close(stopped)
			for err == nil {
				err = writeRows(w, rows)
			}
			return err
		}
		must(client.Export(t.Context())).Close()
		<-stopped
	})
}

func TestFileFromAsAReader(t *testing.T) {
	got, err := io.ReadAll(runtime.FileFrom(func(w io.Writer) error {
		io.WriteString(w, "part")
		return io.EOF
	}))
	wantText(t, string(got), "part")
	wantError(t, err, "writing the file")

	_, err = io.ReadAll(runtime.FileFrom(func(io.Writer) error { panic("bug") }))
	wantError(t, err, "panic: bug")

	unread := runtime.FileFrom(func(io.Writer) error { panic("called") })
	unread.Close()
	_, err = io.ReadAll(unread)
	wantError(t, err, "closed")
}
