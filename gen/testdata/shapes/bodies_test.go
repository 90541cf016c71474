package app

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"example.test/app/api"
	"github.com/charter/charter/runtime"
)

func TestDirections(t *testing.T) {
	f := start(t, runtime.WithResponseValidation())
	sent := &api.Order{ID: runtime.Some(api.OrderID("mine")), Item: "tea", Pin: runtime.Some("1234")}
	equal(t, must(f.Client.CreateOrder(t.Context(), sent)), &api.Order{ID: runtime.Some(api.OrderID("7")), Item: "tea"})

	response, body := f.raw("POST", "/v1/orders", "item=green+tea&pin=1", "Content-Type", "application/x-www-form-urlencoded", "Accept", "application/vnd.order+json")
	equal(t, response.Header.Get("Content-Type")+" "+body, `application/vnd.order+json {"id":"7","item":"green tea"}`)
}

func TestUncheckedBodyNeedsOptingIn(t *testing.T) {
	xml := func() runtime.CallOption {
		return runtime.SendUnchecked(runtime.File{Content: strings.NewReader("<tea/>"), ContentType: "application/xml"})
	}
	is(t, failure(start(t).Client.CreateOrder(t.Context(), nil, xml())), api.ErrUnsupportedMediaType)
	f := start(t, runtime.WithUncheckedBodies("createOrder"))
	equal(t, must(f.Client.CreateOrder(t.Context(), nil, xml())).Item, "<tea/>")
	says(t, failure(f.Client.CreateOrder(t.Context(), nil, runtime.SendUnchecked(runtime.File{Content: strings.NewReader("{}")}))), "must be typed")
}

func TestPathValuesSurvive(t *testing.T) {
	f := start(t)
	for _, id := range []string{"a/b", "5%", "%2F", ".", "..", "../orders", "a b+c", "é?#;=", "a,b"} {
		equal(t, must(f.Client.GetOrder(t.Context(), api.GetOrderParams{ID: id})).Item, id)
	}
	says(t, failure(f.Client.GetOrder(t.Context(), api.GetOrderParams{})), "path id: is empty")
	says(t, failure(f.Client.GetOrder(t.Context(), api.GetOrderParams{ID: "\xff"})), "path id: cannot write JSON")
	report := must(f.Client.GetReport(t.Context(), api.GetReportParams{Name: "a.b", Kind: "tar.gz"}))
	equal(t, report.(*api.GetReportResponse).Title.Value, "a.b|tar.gz")
}

func TestStyles(t *testing.T) {
	f := start(t)
	point := api.Point{X: -1, Name: runtime.Some("a;b=c&d")}
	sent := api.EchoStylesParams{
		Simple: []string{"a,b", "c/d"}, Label: []float64{1.5, 2}, Matrix: point, QuerySimple: []string{"", "x y"}, Pipes: []int64{1, 2},
		Filter: &api.EchoStylesParamsFilter{Near: []api.Point{point, {X: 2}}}, JSON: &point, Since: runtime.Some(runtime.Version(1<<64 - 1)),
		XWhen: runtime.Some(time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)), Session: runtime.Some(`a; b="c"`),
	}
	equal(t, f.Client.EchoStyles(t.Context(), sent), nil)
	equal(t, f.styles, sent)
}

func TestHeadersAndDefaults(t *testing.T) {
	f := start(t)
	page := must(f.Client.ListOrders(t.Context(), api.ListOrdersParams{}))
	equal(t, page, &api.ListOrdersOK{
		Headers: api.ListOrdersOKHeaders{XTotal: 20, SetCookie: []string{"a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2"}}, Body: []api.Order{},
	})
	f.total = -21
	says(t, failure(f.Client.ListOrders(t.Context(), api.ListOrdersParams{})), "the response breaks the contract: header X-Total")

	f = start(t, runtime.WithResponseValidation())
	f.total = -21
	response, _ := f.raw("GET", "/v1/orders", "")
	equal(t, []any{response.StatusCode, response.Header.Get("Set-Cookie")}, []any{500, ""})
}

func TestSeveralSuccesses(t *testing.T) {
	f, id := start(t, runtime.WithResponseValidation()), api.PutOrderParams{ID: "1"}
	equal(t, must(f.Client.PutOrder(t.Context(), id, nil)), &api.NoContentResponse{})
	equal(t, must(f.Client.PutOrder(t.Context(), id, &api.Order{Item: "tea"})), &api.Order{Item: "tea"})
	equal(t, must(f.Client.PutOrder(t.Context(), id, &api.Order{Item: "moved"})).(*api.PutOrderSeeOther).Headers.Location, "/v1/orders/8")

	csv := must(f.Client.GetReport(t.Context(), api.GetReportParams{Name: "a", Kind: "b"}, runtime.Accept("text/*"))).(*api.GetReportOKFile).Body
	defer csv.Close()
	equal(t, []any{text(csv), csv.Name, csv.Size}, []any{"a|b", "résumé.csv", int64(3)})
}

func TestSeveralMediaTypes(t *testing.T) {
	f := start(t)
	patch := func(body api.PatchOrderBody) (string, error) {
		return f.Client.PatchOrder(t.Context(), api.PatchOrderParams{ID: "1"}, body)
	}
	equal(t, must(patch(api.PatchOrderBody{MergePatchJSON: &api.PatchOrderMergePatchJSONRequest{Item: runtime.Null[string]()}})), "true []  ")
	equal(t, must(patch(api.PatchOrderBody{JSONPatchJSON: []string{"op"}})), "false [op]  ")
	equal(t, must(patch(api.PatchOrderBody{Text: runtime.Some(`"é"`)})), `false [] "é" `)
	equal(t, must(patch(api.PatchOrderBody{File: runtime.File{Content: strings.NewReader("!"), ContentType: "image/png"}})), "false []  image/png!")
	says(t, failure(patch(api.PatchOrderBody{})), "body: is required")
	says(t, failure(patch(api.PatchOrderBody{Text: runtime.Some("too long a text")})), "at most 8")
	says(t, failure(patch(api.PatchOrderBody{Text: runtime.Some("a"), JSONPatchJSON: []string{}})), "more than one media type")
	says(t, failure(patch(api.PatchOrderBody{File: runtime.File{Content: strings.NewReader("!")}})), "needs a ContentType")
}

func TestNestedForm(t *testing.T) {
	f := start(t)
	_, body := f.raw("POST", "/v1/charges", "amount=5&note=5&lines[0][x]=1&lines[1][x]=2&metadata[7]=8", "Content-Type", "application/x-www-form-urlencoded")
	equal(t, body, `{"amount":5,"note":"5","lines":[{"x":1},{"x":2}],"metadata":{"7":"8"}}`)
	var charge api.Charge
	for _, value := range []string{body, `{"lines":[],"metadata":""}`} {
		equal(t, charge.UnmarshalJSON([]byte(value)), nil)
		equal(t, string(must(must(f.Client.CreateCharge(t.Context(), &charge)).MarshalJSON())), value)
	}
}

func TestMultipart(t *testing.T) {
	scan := func(image string) *api.SubmitScanRequest {
		unknownLength := io.MultiReader(strings.NewReader(strings.Repeat("x", 1<<20)))
		return &api.SubmitScanRequest{
			Image: runtime.File{Content: strings.NewReader(image), Name: `..\dir/a "b".png`}, Pages: []runtime.File{{Content: unknownLength}, {}},
			Dpi: 72, Tags: []string{"1", "two\r\nlines"}, Corner: &api.Point{X: 3},
		}
	}
	weight := func(value string) runtime.CallOption { return runtime.PartHeader("tags", "x-weight", value) }
	f := start(t, runtime.WithLimits(runtime.Limits{Body: 1000}))
	equal(t, must(f.Client.SubmitScan(t.Context(), scan("\x89PNG"), weight("9"))), `a "b".png image/png "\x89PNG" [1048576 0] 72 ["1" "two\r\nlines"] 3`)
	says(t, failure(f.Client.SubmitScan(t.Context(), scan("PNG"), weight("9"))), "the request breaks the contract: body /image: must have at least 4 bytes")
	wrong := scan("GIF89a")
	wrong.Image.ContentType = "image/gif"
	says(t, failure(f.Client.SubmitScan(t.Context(), wrong, weight("9"))), "body /image: must have the media type image/png")

	equal(t, f.parts, []http.Header{{"X-Weight": {"9"}}, {"X-Weight": {"9"}}})
	posing := scan("\x89PNG")
	posing.Tags = []string{"\U0010FFFF0"}
	equal(t, strings.Contains(must(f.Client.SubmitScan(t.Context(), posing, weight("9"))), `["\U0010ffff0"]`), true)
	const unsent = "the request breaks the contract: body /tags: "
	says(t, failure(f.Client.SubmitScan(t.Context(), scan("\x89PNG"))), unsent+"has a part whose header X-Weight is required")
	says(t, failure(f.Client.SubmitScan(t.Context(), scan("\x89PNG"), weight("10"))), unsent+"has a part whose header X-Weight must be at most 9")
	says(t, failure(f.Client.SubmitScan(t.Context(), scan("\x89PNG"), weight("1\r\nX-Other: 1"))), "/tags: has a line break")
}

func TestRawBodyStreamsThrough(t *testing.T) {
	sent := strings.Repeat("0123456789", 1<<19)
	blob := must(start(t).Client.EchoBlob(t.Context(), runtime.File{Content: strings.NewReader(sent)}))
	defer blob.Close()
	equal(t, text(blob) == sent, true)
}

func TestABrokenUploadIsTheSendersFault(t *testing.T) {
	server := start(t).server.Config.Handler
	for cause, status := range map[error]int{io.ErrUnexpectedEOF: 400, os.ErrDeadlineExceeded: 400, &http.MaxBytesError{Limit: 2}: 413} {
		for _, length := range []int64{-1, 9} {
			r, w := httptest.NewRequest("PUT", "/v1/blob", io.MultiReader(strings.NewReader("12"), iotest.ErrReader(cause))), httptest.NewRecorder()
			r.ContentLength = length
			server.ServeHTTP(w, r)
			equal(t, w.Code, status)
		}
	}
}

func TestRawBodyLimit(t *testing.T) {
	f := start(t, runtime.WithLimits(runtime.Limits{Upload: 4}))
	for _, wrap := range []func(io.Reader) io.Reader{func(r io.Reader) io.Reader { return r }, func(r io.Reader) io.Reader { return io.MultiReader(r) }} {
		blob := must(f.Client.EchoBlob(t.Context(), runtime.File{Content: wrap(strings.NewReader("\x00\xff34"))}))
		equal(t, blob.ContentType+text(blob), "image/gif\x00\xff34")
		blob.Close()
		is(t, failure(f.Client.EchoBlob(t.Context(), runtime.File{Content: wrap(strings.NewReader("12345"))})), api.ErrPayloadTooLarge)
	}
	says(t, failure(f.client(runtime.WithLimits(runtime.Limits{Upload: 2})).EchoBlob(t.Context(), runtime.File{Content: strings.NewReader("123")})), "limit is 2 bytes")
}

func TestClientToleratesANewerServer(t *testing.T) {
	var received string
	newer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		received = r.URL.Path + " " + text(r.Body)
		w.Header().Set("Content-Type", "application/json")
		io.WriteString(w, `{"item":"tea","state":"lost","colour":"green"}`)
	}))
	defer newer.Close()
	client := must(api.NewClient(newer.URL + "/elsewhere/"))
	order := must(client.GetOrder(t.Context(), api.GetOrderParams{ID: "1"}))
	equal(t, order.State.Value, api.OrderState("lost"))
	order.State.Value = api.OrderStateOpen
	must(client.PutOrder(t.Context(), api.PutOrderParams{ID: "1"}, order))
	equal(t, received, `/elsewhere/orders/1 {"item":"tea","state":"open","colour":"green"}`)
	equal(t, client.ArchiveOrder(t.Context(), order), nil)
	equal(t, received, `/elsewhere/archive {"item":"tea","state":"open","colour":"green"}`)

	says(t, failure(must(api.NewClient(newer.URL, runtime.WithStrictResponses())).GetOrder(t.Context(), api.GetOrderParams{ID: "1"})), "body /state")
	says(t, failure(must(api.NewClient(newer.URL, runtime.WithLimits(runtime.Limits{Body: 45}))).GetOrder(t.Context(), api.GetOrderParams{ID: "1"})), "limit is 45 bytes")
	must(must(api.NewClient(newer.URL, runtime.WithLimits(runtime.Limits{Body: 46}))).GetOrder(t.Context(), api.GetOrderParams{ID: "1"}))
	says(t, failure(client.CreateOrder(t.Context(), order)), "200 is not declared")
}

func (*service) EchoAlbum(_ context.Context, album *api.EchoAlbumRequest) (*api.EchoAlbumOK, error) {
	return &api.EchoAlbumOK{Body: api.EchoAlbumResponse{Item0: api.EchoAlbumResponseItem0{Title: album.Item0.Title}, Rest: album.Rest}}, nil
}

func TestPartsInOrderAndAHeaderFromMiddleware(t *testing.T) {
	f := start(t, runtime.WithResponseValidation(), runtime.WithMiddleware(func(_ *runtime.Route, next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Left", "99")
			next.ServeHTTP(w, r)
		})
	}))
	album := func(content string) *api.EchoAlbumRequest {
		image := runtime.File{Content: strings.NewReader(content), Name: "a.png", ContentType: "image/png"}
		return &api.EchoAlbumRequest{Item0: api.EchoAlbumRequestItem0{Title: "Sea"}, Rest: []runtime.File{image}}
	}
	echo, err := f.Client.EchoAlbum(t.Context(), album("\x89PNG\xff"))
	if err != nil {
		t.Fatal(err)
	}
	image := echo.Body.Rest[0]
	content, _ := io.ReadAll(image)
	equal(t, []any{echo.Headers.XLeft, echo.Body.Item0.Title, image.Name, image.ContentType, string(content)}, []any{int64(99), "Sea", "a.png", "image/png", "\x89PNG\xff"})
	says(t, failure(f.Client.EchoAlbum(t.Context(), album("123456789"))), "body /1: must have at most 8 bytes")
}

func (*service) TakeSource(_ context.Context, body *api.TakeSourceRequest) (string, error) {
	if body.Source.Variant1.Set {
		return "text " + body.Source.Variant1.Value, nil
	}
	content, err := io.ReadAll(body.Source.Binary.Value)
	return fmt.Sprintf("file %q", content), err
}

func TestAFileTakesTheBranchForFiles(t *testing.T) {
	f := start(t)
	for want, source := range map[string]api.TakeSourceRequestSource{
		"text id":     {Variant1: runtime.Optional[string]{Value: "id", Set: true}},
		`file "\xff"`: {Binary: runtime.Optional[runtime.File]{Value: runtime.File{Content: strings.NewReader("\xff")}, Set: true}},
	} {
		got, err := f.Client.TakeSource(t.Context(), &api.TakeSourceRequest{Source: source})
		equal(t, []any{got, err}, []any{want, nil})
	}
}
