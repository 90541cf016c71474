// Package routers puts the generated middleware in front of one service, written for chi, Echo and Gin.
// Each router keeps its own handlers and types, and is wrapped as a whole.
package routers

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/labstack/echo/v4"

	"github.com/charter/charter/examples/routers/api"
)

type item struct {
	Count int `json:"count"`
}

const (
	lockedName    = "locked"
	lockedMessage = "the item is locked"
	firstChange   = "data: {\"count\":1}\n\n"
)

// take removes one from the stock. Taking the last gives a count that the contract does not allow.
func (i item) take() item { return item{Count: i.Count - 1} }

// Chi returns the service on chi.
func Chi() http.Handler {
	router := chi.NewRouter()
	router.Put("/items/{name}", func(w http.ResponseWriter, r *http.Request) {
		var given item
		_ = json.NewDecoder(r.Body).Decode(&given) // the middleware has validated it
		w.Header().Set("Content-Type", "application/json")
		if chi.URLParam(r, "name") == lockedName {
			w.WriteHeader(http.StatusConflict)
			_ = json.NewEncoder(w).Encode(map[string]string{"message": lockedMessage})
			return
		}
		_ = json.NewEncoder(w).Encode(given.take())
	})
	router.Get("/changes", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, firstChange)
	})
	return api.Middleware()(router)
}

// Echo returns the service on Echo.
func Echo() http.Handler {
	router := echo.New()
	router.PUT("/items/:name", func(c echo.Context) error {
		var given item
		if err := c.Bind(&given); err != nil {
			return err
		}
		if c.Param("name") == lockedName {
			return echo.NewHTTPError(http.StatusConflict, lockedMessage)
		}
		return c.JSON(http.StatusOK, given.take())
	})
	router.GET("/changes", func(c echo.Context) error {
		return c.Blob(http.StatusOK, "text/event-stream", []byte(firstChange))
	})
	// Not echo.WrapMiddleware: Echo writes a handler's error after its own middleware has returned.
	return api.Middleware()(router)
}

// Gin returns the service on Gin.
func Gin() http.Handler {
	router := gin.New()
	router.PUT("/items/:name", func(c *gin.Context) {
		var given item
		if c.BindJSON(&given) != nil {
			return
		}
		if c.Param("name") == lockedName {
			c.JSON(http.StatusConflict, gin.H{"message": lockedMessage})
			return
		}
		c.JSON(http.StatusOK, given.take())
	})
	router.GET("/changes", func(c *gin.Context) {
		c.Stream(func(io.Writer) bool {
			c.SSEvent("change", item{Count: 1})
			return false
		})
	})
	return api.Middleware()(router)
}
