package lint

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// checkedElsewhere are the codes of kin-openapi's checks that the loader or another rule makes too.
var checkedElsewhere = strings.Fields(`conflicting-paths duplicate-operation-id duplicate-parameter extra-sibling-fields
	path-must-start-with-slash path-parameter-required path-parameters-mismatch operation-responses-required responses-required
	request-body-content-required content-or-schema-exactly-one security-requirement-scheme-undefined info-required
	serialization-method-invalid paths-required`)

// allowedSince gives, for some of kin-openapi's checks, the first version of OpenAPI that allows what they refuse.
var allowedSince = map[string]string{"value-or-external-value-required": "2", "response-description-required": "3.2"}

// checkDocuments runs kin-openapi's checks on everything in the documents but the schemas.
func (l *linter) checkDocuments() {
	o := outlineLoader{files: map[string]*source.Node{}}
	for _, d := range l.contract.Documents {
		o.files[path.Join(projectRoot, d.File)] = d.Root
	}
	for _, d := range l.contract.Documents {
		if !d.Source || d.OpenAPI == "" {
			continue
		}
		o.is32 = d.OpenAPI >= "3.2"
		document, err := o.load(d)
		if err != nil {
			l.NotChecked = append(l.NotChecked, fmt.Sprintf("contract: the descriptive parts of %s, because kin-openapi cannot read it: %v", d.File, err))
			continue
		}
		err = document.Validate(context.Background(), openapi3.EnableMultiError(), openapi3.DisableExamplesValidation())
		l.reportDocument(d, "", err)
	}
}

// reportDocument reports the failures in err, which concerns the value at pointer.
func (l *linter) reportDocument(d *model.Document, pointer string, err error) {
	var coded openapi3.CodedError
	// errors.As would skip levels of the chain, and each level adds to the pointer.
	switch e := err.(type) { //nolint:errorlint // see above
	case nil:
	case openapi3.MultiError:
		for _, each := range e {
			l.reportDocument(d, pointer, each)
		}
	case *openapi3.SectionValidationError:
		l.reportDocument(d, pointer+"/"+e.Section, e.Cause)
	case *openapi3.PathValidationError:
		l.reportDocument(d, pointer+"/"+source.Escape(e.Path), e.Cause)
	case *openapi3.WebhookValidationError:
		l.reportDocument(d, pointer+"/"+source.Escape(e.Name), e.Cause)
	case *openapi3.OperationValidationError:
		l.reportDocument(d, pointer+"/"+strings.ToLower(e.Method), e.Cause)
	case *openapi3.ComponentValidationError:
		l.reportDocument(d, componentPointer(d.Root, e), e.Cause)
	default:
		if errors.As(err, &coded) {
			if since, ok := allowedSince[coded.Code()]; ok && d.OpenAPI >= since || slices.Contains(checkedElsewhere, coded.Code()) {
				return
			}
		}
		f := finding.Warnf(rule.OpenAPIInvalid, d.Root.Locate(pointer), "the document breaks OpenAPI %s: %v", d.OpenAPI, err)
		f.Pointer, f.Fix = pointer, "Fix it, because other tools may refuse the document."
		l.Findings = append(l.Findings, f)
	}
}

// componentPointer finds a component from kin-openapi's words for its section, such as "request body".
func componentPointer(root *source.Node, e *openapi3.ComponentValidationError) string {
	stem := strings.TrimSuffix(strings.ReplaceAll(e.Section, " ", ""), "y")
	for _, section := range root.Get("components").Keys() {
		if strings.HasPrefix(strings.ToLower(section), stem) {
			return "/components/" + section + "/" + source.Escape(e.Name)
		}
	}
	for _, section := range []string{"securityDefinitions", "definitions", "parameters", "responses"} {
		if root.Get(section).Get(e.Name) != nil {
			return "/" + section + "/" + source.Escape(e.Name)
		}
	}
	return "/components"
}

// projectRoot is deep enough for files that lie outside the project to keep their paths.
const projectRoot = "/p/r/o/j/e/c/t"

// outlineLoader gives kin-openapi the files that the loader has read, and no others.
// It leaves out their schemas, because that library would round their numbers and
// reject valid keywords.
type outlineLoader struct {
	files map[string]*source.Node
	// is32 is set for OpenAPI 3.2, of which the library knows only a part.
	is32 bool
}

func (o outlineLoader) load(d *model.Document) (document *openapi3.T, err error) {
	defer func() {
		if r := recover(); r != nil { // kin-openapi panics on some empty values
			err = fmt.Errorf("%v", r)
		}
	}()
	loader := openapi3.NewLoader()
	loader.ReadFromURIFunc = func(_ *openapi3.Loader, u *url.URL) ([]byte, error) {
		if root := o.files[path.Clean(u.Path)]; root != nil && u.Host == "" {
			return o.outline(root, "").JSON(), nil
		}
		return nil, fs.ErrNotExist
	}
	location := &url.URL{Path: path.Join(projectRoot, d.File)}
	if d.OpenAPI[0] != '2' {
		return loader.LoadFromURI(location)
	}
	var old openapi2.T
	if err := json.Unmarshal(o.outline(d.Root, "").JSON(), &old); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3WithLoader(&old, loader, location)
}

// outline copies the value of a key without its schemas, extensions and examples.
func (o outlineLoader) outline(n *source.Node, key string) *source.Node {
	kept := &source.Node{Kind: n.Kind, Text: n.Text}
	if n.Kind == source.Number && slices.Contains([]string{"openapi", "swagger", "version"}, key) {
		kept.Kind = source.String
	}
	if o.is32 && key == "in" && n.Text == "querystring" {
		kept.Text = "query"
	}
	for _, item := range n.Items {
		kept.Items = append(kept.Items, o.outline(item, ""))
	}
	for _, m := range n.Members {
		isName := slices.Contains(mapsOfNames, key)
		switch {
		case key == "schemas" || key == "definitions" || !isName && (m.Key == "schema" || m.Key == "itemSchema"):
			m.Value = &source.Node{Kind: source.Object}
		case o.is32 && key == "content" && m.Value.Get("$ref") != nil:
			m.Value = &source.Node{Kind: source.Object}
		case !isName && strings.HasPrefix(m.Key, "x-"):
			continue
		case !isName && (m.Key == "example" || m.Key == "value" || m.Key == "description"):
			m.Value = &source.Node{Kind: source.String, Text: m.Key}
		default:
			m.Value = o.outline(m.Value, m.Key)
		}
		kept.Members = append(kept.Members, m)
	}
	return kept
}

// mapsOfNames are the keys under which an author chooses the keys.
var mapsOfNames = strings.Fields("headers parameters examples requestBodies securitySchemes securityDefinitions links encoding variables scopes")
