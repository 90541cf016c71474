package bridge

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
)

// ProblemType is the media type of a problem (RFC 9457).
const ProblemType = "application/problem+json"

// LogFailure logs an error whose cause the caller is not told. status is that of the response.
func LogFailure(ctx context.Context, logger *slog.Logger, operation string, status int, err error) {
	switch {
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		Log(ctx, logger, slog.LevelDebug, "the caller has gone", operation, err)
	case status >= http.StatusInternalServerError && status != http.StatusNotImplemented:
		Log(ctx, logger, slog.LevelError, "the request failed", operation, err)
	}
}

// Log writes one record about an operation. A nil logger means the default one.
func Log(ctx context.Context, logger *slog.Logger, level slog.Level, message, operation string, err error) {
	cmp.Or(logger, slog.Default()).Log(ctx, level, message, "operation", operation, "error", err.Error())
}

// IsGetOrHead reports whether r has one of the two methods that may be answered with 304.
func IsGetOrHead(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

// WriteBody sends a whole body.
func WriteBody(w http.ResponseWriter, r *http.Request, status int, body []byte) {
	// net/http sets the length of a body that fits into its own buffer.
	const measuredByServer = 2048
	head := r.Method == http.MethodHead
	if head || len(body) >= measuredByServer {
		w.Header()["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
	w.WriteHeader(status)
	if !head {
		_, _ = w.Write(body) // it fails only when the caller has gone
	}
}

var problemTypeHeader = []string{ProblemType}

// WriteProblem sends the JSON of a problem.
func WriteProblem(w http.ResponseWriter, r *http.Request, status int, problem []byte) {
	w.Header()["Content-Type"] = problemTypeHeader
	WriteBody(w, r, status, problem)
}

// MaxPooled is the largest buffer that is reused, so that one large message does not keep its memory forever.
const MaxPooled = 1 << 20
