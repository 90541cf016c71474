package view

import (
	"cmp"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"

	"github.com/charter/charter/runtime/wire"
	"github.com/charter/charter/schemas/contract/model"
)

// Part is one part of a multipart body, as it is sent.
type Part struct {
	Name, MediaType, Content string
	IsFile                   bool
	// Headers are its other headers, each a name and a value.
	Headers [][2]string
}

// Parts returns the parts of a request from [View.Encode], or nil if its body is not multipart.
func Parts(request *http.Request) (parts []Part) {
	_, parameters, _ := mime.ParseMediaType(request.Header.Get("Content-Type")) // without a type there is no boundary
	if parameters["boundary"] == "" || request.GetBody == nil {
		return nil
	}
	body, _ := request.GetBody() // it is in memory
	for reader := multipart.NewReader(body, parameters["boundary"]); ; {
		raw, err := reader.NextRawPart()
		if err != nil {
			return parts
		}
		content, _ := io.ReadAll(raw)
		part := Part{Name: raw.FormName(), MediaType: raw.Header.Get("Content-Type"), Content: string(content), IsFile: raw.FileName() != ""}
		for _, name := range slices.Sorted(maps.Keys(raw.Header)) {
			for _, value := range raw.Header[name] {
				if name != "Content-Type" && name != "Content-Disposition" {
					part.Headers = append(part.Headers, [2]string{name, value})
				}
			}
		}
		parts = append(parts, part)
	}
}

// partHeaders returns a value for each required header of a body's parts.
func (v *View) partHeaders(media *model.Media) map[*model.Parameter][]byte {
	if media == nil {
		return nil
	}
	values := map[*model.Parameter][]byte{}
	for _, e := range media.Encodings {
		for i, header := range e.Headers {
			if header.Required {
				schema := v.Compiler().PartHeadersSchema(media, e).Properties[i].Schema
				values[header] = v.source().Parameter(header, schema, wire.Request).Value
			}
		}
	}
	return values
}

// FileProperty is a property of a multipart body that holds a file, or a list of them.
type FileProperty struct {
	Name             string
	IsList, Required bool
}

// FileProperties returns those of a multipart body. One that may also be null counts too.
func (v *View) FileProperties(media *model.Media) (files []FileProperty) {
	merger := v.Compiler().Merger
	object := merger.Flat(v.Compiler().Payload(media, false).Schema)
	for _, p := range object.Properties {
		if flat := merger.WithoutNull(p.Schema); merger.WithoutNull(cmp.Or(flat.Items, flat)).Format == "binary" {
			files = append(files, FileProperty{p.Name, flat.Items != nil, slices.Contains(object.Required, p.Name)})
		}
	}
	return files
}
