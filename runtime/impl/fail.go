package impl

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/runtime/internal/bridge"
)

// fail answers with the problem for err, and logs what the caller is not told.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, route *runtime.Route, outcome *Recorder, err error) {
	if code, ok := err.(runtime.Code); ok { //nolint:errorlint // a wrapped code may have more to log
		err = bareAnswerOf(code).err
	}
	answer := s.answerTo(r.Context(), route, err)
	if answer.Is(runtime.ErrNotModified) && bridge.IsGetOrHead(r) {
		s.sendNotModified(w, route, answer.Header())
		return
	}
	outcome.note(answer.Code())
	if outcome != nil && answer.Code() == runtime.ErrInternalError && callerGone(r) {
		outcome.abandoned.Store(true)
	}
	bridge.MergeHeaders(w.Header(), answer.Header())
	if answer.Code().Status() == http.StatusUnauthorized {
		ensureChallenge(s.catalog, route, w.Header(), r)
	}
	if v, ok := w.(*verifier); ok && !v.decided && isBuiltin(answer.Code()) {
		w = v.bypass()
	}
	s.writeFailure(w, r, answer, bareAnswerOf(answer.Code()))
}

// writeFailure writes the status and the body of an answer. bare is that of its code.
func (s *Server) writeFailure(w http.ResponseWriter, r *http.Request, answer *runtime.Error, bare *bareAnswer) {
	if s.writeProblem != nil {
		s.writeProblem(w, r, answer.Problem())
	} else if answer == bare.err {
		bridge.WriteProblem(w, r, answer.Code().Status(), bare.problem)
	} else {
		runtime.WriteProblem(w, r, answer.Problem())
	}
}

// bareAnswer is a code with no facts of one failure, and its JSON. Most failures are answered with one.
type bareAnswer struct {
	err     *runtime.Error
	problem []byte
}

func bareAnswerOf(code runtime.Code) *bareAnswer {
	return bridge.Cached(bridge.Code(code).Row().Cache, func() *bareAnswer {
		err := code.Wrap(nil)
		return &bareAnswer{err, err.Problem().AppendJSON(nil)}
	})
}

// answerTo returns what the caller is told of err, and logs err if it is the server's fault.
func (s *Server) answerTo(ctx context.Context, route *runtime.Route, err error) *runtime.Error {
	answer, _ := s.catalog.ErrorFor(err)
	if invalid := checkDetails(s.catalog, answer); invalid != nil {
		err = fmt.Errorf("the details of %s cannot be sent: %w; the error was: %w", answer.Code().Name(), invalid, err)
		answer = runtime.ErrInternalError.Wrap(err)
	}
	bridge.LogFailure(ctx, s.logger, operationID(route), answer.Code().Status(), err)
	return answer
}

func (s *Server) log(ctx context.Context, level slog.Level, message string, route *runtime.Route, err error) {
	bridge.Log(ctx, s.logger, level, message, operationID(route), err)
}

func operationID(route *runtime.Route) string {
	if route == nil {
		return ""
	}
	return route.ID
}
