package view

import (
	"cmp"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/lazyregexp"
	"github.com/charter/charter/schemas/contract/model"
)

// Curl returns a command, on several lines, that sends a request from [View.Request]. Secrets are variables of the shell.
func (v *View) Curl(r Request, request *http.Request) string {
	options, secretQuery := v.curlCredentials(r.Operation.Security)
	header := request.Header.Clone()
	var data []string
	if r.Media != nil && request.GetBody != nil {
		body, _ := request.GetBody() // it is in memory
		data = curlBody(v.Compiler().Payload(r.Media, false).Kind, header, body)
	}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			if name == "Cookie" {
				options = append(options, "-b "+quote(value))
			} else if name != "Accept" && name != "User-Agent" {
				options = append(options, "-H "+quote(name+cmp.Or(when(value == "", ";"), ": "+value)))
			}
		}
	}
	command := "curl"
	for _, response := range r.Operation.Responses {
		if m := MainMedia(response.Content); m != nil && v.Compiler().Payload(m, true).Kind.Streamed() {
			command = "curl -N"
		}
	}
	switch {
	case request.Method == http.MethodHead:
		command += " --head"
	case request.Method != http.MethodGet || data != nil:
		command += " -X " + quote(request.Method)
	}
	address := request.URL.String()
	command += when(strings.ContainsAny(address, "[]{}"), " -g") + " " + quote(address)
	if secretQuery != nil {
		command += `"` + cmp.Or(when(request.URL.RawQuery == "", "?"), "&") + strings.Join(secretQuery, "&") + `"`
	}
	return strings.Join(slices.Concat([]string{command}, options, data), " \\\n  ")
}

// curlCredentials meets the first requirement that asks for a credential.
func (v *View) curlCredentials(requirements []model.Requirement) (options, query []string) {
	i := slices.IndexFunc(requirements, func(r model.Requirement) bool { return len(r) > 0 })
	if i < 0 {
		return nil, nil
	}
	for _, use := range requirements[i] {
		key := "$API_KEY"
		if len(requirements[i]) > 1 {
			key = "$KEY_" + strings.ToUpper(notInSlug.ReplaceAllString(strings.ToLower(use.Name), "_"))
		}
		switch s := v.Scheme(use.Name); {
		case s == nil:
		case s.MutualTLS:
			options = append(options, "--cert client.pem --key client-key.pem")
		case s.HTTP == "basic":
			options = append(options, `-u "$API_USER:$API_PASSWORD"`)
		case s.HTTP != "":
			options = append(options, `-H "Authorization: `+inDoubleQuotes.Replace(http.CanonicalHeaderKey(s.HTTP))+` $TOKEN"`)
		case s.In == runtime.InQuery:
			query = append(query, url.QueryEscape(s.Parameter)+"="+key)
		case s.In == runtime.InCookie:
			options = append(options, `-b "`+inDoubleQuotes.Replace(s.Parameter)+"="+key+`"`)
		default:
			options = append(options, `-H "`+inDoubleQuotes.Replace(s.Parameter)+": "+key+`"`)
		}
	}
	return options, query
}

// curlBody returns the options that send a body. It takes Content-Type out of header where curl sets that itself.
func curlBody(kind runtime.MediaKind, header http.Header, body io.Reader) (options []string) {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // the runtime wrote it
	if mediaType == "multipart/form-data" && kind == runtime.MediaMultipart {
		header.Del("Content-Type")
		return curlParts(multipart.NewReader(body, parameters["boundary"]))
	}
	text, _ := io.ReadAll(body)
	switch {
	case kind == runtime.MediaBinary:
		return []string{"--data-binary @file"}
	case kind == runtime.MediaJSON:
		return []string{"-d " + quote(strings.ReplaceAll(Indent(text), "\n", "\n  "))}
	case kind == runtime.MediaForm && len(text) > 0:
		header.Del("Content-Type")
		for field := range strings.SplitSeq(string(text), "&") {
			name, value, _ := strings.Cut(field, "=")
			options = append(options, "-d "+quote(brackets.Replace(name)+"="+value))
		}
		return options
	}
	return []string{"--data-raw " + quote(string(text))}
}

func curlParts(parts *multipart.Reader) (options []string) {
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			return options
		}
		text, _ := io.ReadAll(part) // it is in memory
		switch name, mediaType := part.FormName(), part.Header.Get("Content-Type"); {
		case part.FileName() != "":
			options = append(options, "-F "+quote(name+"=@file;type="+mediaType))
		case mediaType != "":
			options = append(options, "-F "+quote(name+`="`+inFormQuotes.Replace(string(text))+`";type=`+mediaType))
		default:
			options = append(options, "--form-string "+quote(name+"="+string(text)))
		}
	}
}

var (
	plainWord      = lazyregexp.New(`^[\w./:=@%+,-]+$`)
	brackets       = strings.NewReplacer("%5B", "[", "%5D", "]")
	inFormQuotes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`", "!", `"'!'"`)
)

// quote returns text as one literal word of the shell. Its line breaks stay, so that a body can be read.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
