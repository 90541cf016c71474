package view

import (
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/charter/charter/runtime"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/internal/curl"
)

// Curl returns a command, on several lines, that sends a request from [View.Request]. Secrets are variables of the shell.
func (v *View) Curl(r Request, request *http.Request) string {
	options, secretQuery := v.curlCredentials(r.Operation.Security)
	address := request.URL.String()
	command := curl.Command{Method: request.Method, URL: curl.Quote(address), Options: options, Header: request.Header.Clone()}
	if secretQuery != nil {
		command.URL += `"` + cmp.Or(when(request.URL.RawQuery == "", "?"), "&") + strings.Join(secretQuery, "&") + `"`
	}
	command.Flags = words(when(slices.ContainsFunc(r.Operation.Responses, v.isStream), "-N"), when(strings.ContainsAny(address, "[]{}"), "-g"))
	for _, cookies := range request.Header["Cookie"] {
		command.Options = append(command.Options, "-b "+curl.Quote(cookies)) // curl joins these with a credential's
	}
	for _, name := range []string{"Cookie", "Accept", "User-Agent"} {
		command.Header.Del(name)
	}
	if r.Media != nil && request.GetBody != nil {
		command.Body = curlBody(v.Compiler().Payload(r.Media, false).Kind, request, command.Header)
	}
	return command.Lines()
}

func (v *View) isStream(r *model.Response) bool {
	m := MainMedia(r.Content)
	return m != nil && v.Compiler().Payload(m, true).Kind.Streamed()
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
func curlBody(kind runtime.MediaKind, request *http.Request, header http.Header) (options []string) {
	mediaType, _, _ := mime.ParseMediaType(header.Get("Content-Type")) // the runtime wrote it
	if mediaType == "multipart/form-data" && kind == runtime.MediaMultipart {
		header.Del("Content-Type")
		for _, part := range Parts(request) {
			options = append(options, curlPart(part))
		}
		return options
	}
	body, _ := request.GetBody() // it is in memory
	text, _ := io.ReadAll(body)
	switch {
	case kind == runtime.MediaBinary:
		return []string{"--data-binary @file"}
	case kind == runtime.MediaJSON:
		return []string{"-d " + curl.QuoteLines(strings.ReplaceAll(Indent(text), "\n", "\n  "))}
	case kind == runtime.MediaForm && len(text) > 0:
		header.Del("Content-Type")
		for field := range strings.SplitSeq(string(text), "&") {
			name, value, _ := strings.Cut(field, "=")
			options = append(options, "-d "+curl.Quote(brackets.Replace(name)+"="+value))
		}
		return options
	}
	return []string{"--data-raw " + curl.QuoteLines(string(text))}
}

func curlPart(part Part) string {
	if !part.IsFile && part.MediaType == "" && part.Headers == nil {
		return "--form-string " + curl.QuoteLines(part.Name+"="+part.Content)
	}
	quoted := func(text string) string { return `"` + inFormQuotes.Replace(text) + `"` }
	field := part.Name + "=" + cmp.Or(when(part.IsFile, "@file"), quoted(part.Content)) + when(part.MediaType != "", ";type="+part.MediaType)
	for _, header := range part.Headers {
		field += ";headers=" + quoted(header[0]+": "+header[1])
	}
	return "-F " + curl.QuoteLines(field)
}

var (
	brackets       = strings.NewReplacer("%5B", "[", "%5D", "]")
	inFormQuotes   = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	inDoubleQuotes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`", "!", `"'!'"`)
)
