package emit

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/names"
	"github.com/charter/charter/gen/internal/shape"
)

// A file is split if it has more than maxFileSize bytes. The parts that start with the same words then get a file of their
// own if they have minFileSize. So a part moves only when its own group crosses one of these sizes.
const maxFileSize, minFileSize = 256 << 10, 32 << 10

// maxTopicLength keeps file names within what file systems allow.
const maxTopicLength = 100

// Files is one generated file, which becomes several if it is large. What is added to File itself stays in the first.
type Files struct {
	*jen.File
	emitter *Emitter
	parts   []*part
	embeds  bool
}

type part struct {
	// topic is lower-case words, each after a hyphen. An underscore could turn a file's name into a build constraint.
	topic string
	code  *jen.File
	size  int
	// fileTopic is the start of topic that names the part's file.
	fileTopic string
}

// Files starts a generated file that may be split.
func (e *Emitter) Files() *Files { return &Files{File: e.File(), emitter: e} }

// Part returns a place for declarations that stay together. Parts are grouped by the words of about, such as a source
// or a tag, and then a name.
func (f *Files) Part(about ...string) *jen.File {
	var topic strings.Builder
	for _, text := range about {
		for _, word := range names.Split(text) {
			topic.WriteString("-" + notInNames.ReplaceAllString(strings.ToLower(word), "x"))
		}
	}
	p := &part{topic: strings.TrimSuffix(topic.String()[:min(topic.Len(), maxTopicLength)], "-"), code: jen.NewFile("p")}
	f.parts = append(f.parts, p)
	return p.code
}

// Embed declares a string variable that holds a file of the package.
func (f *Files) Embed(file, variable string) *jen.Statement {
	f.embeds = true
	f.Comment("//go:embed " + file)
	f.Var().Id(variable).String().Line()
	return jen.Id(variable)
}

// partMark is drafted before each part, to measure it. No other text in a draft has a NUL.
const partMark = "\x00"

// Drafts returns the result of [Draft] for each file. name is that of the first, and the others add their topic to it.
func (f *Files) Drafts(name string) (map[string][]byte, error) {
	whole := f.first()
	for _, p := range f.parts {
		whole.Op(partMark)
		whole.Add(p.code.Group)
	}
	text, err := Draft(whole)
	if err != nil {
		return nil, err
	}
	pieces := bytes.Split(text, []byte("\n"+partMark))
	for i, p := range f.parts {
		p.size = len(pieces[i+1])
	}
	if sizeOf(f.parts) <= maxFileSize {
		return map[string][]byte{name: bytes.Join(pieces, nil)}, nil
	}

	// Each file is drafted again, since only that finds its imports.
	split(f.parts, 0)
	files := map[string]*jen.File{"": f.first()}
	for _, p := range f.parts {
		if files[p.fileTopic] == nil {
			files[p.fileTopic] = f.emitter.File()
		}
		files[p.fileTopic].Add(p.code.Group)
	}
	drafts := map[string][]byte{}
	for topic, file := range files {
		text, err := Draft(file)
		if err != nil {
			return nil, err
		}
		drafts[strings.TrimSuffix(name, ".go")+topic+".go"] = text
	}
	return drafts, nil
}

// first returns a new file with what is in no part.
func (f *Files) first() *jen.File {
	file := f.emitter.File()
	if f.embeds {
		file.Anon("embed")
	}
	file.Add(f.Group)
	return file
}

// split chooses the files of parts whose topics start with the same bytes, as many as shared.
func split(parts []*part, shared int) {
	for _, p := range parts {
		p.fileTopic = p.topic[:shared]
	}
	if sizeOf(parts) <= maxFileSize {
		return
	}
	var rest []*part
	for start, group := range groupBy(parts, func(topic string) int { return endOfWord(topic, shared) }) {
		if len(start) > shared && sizeOf(group) >= minFileSize {
			split(group, len(start))
		} else {
			rest = append(rest, group...)
		}
	}
	splitByLetter(rest, shared, 0, len(letters))
}

// letters are all that a word of a topic can have, in order.
const letters = "0123456789abcdefghijklmnopqrstuvwxyz"

// splitByLetter divides many small groups by halving the letters from low up to high, with one of which they go on.
func splitByLetter(parts []*part, shared, low, high int) {
	if sizeOf(parts) <= maxFileSize {
		return
	}
	middle := (low + high) / 2
	for _, half := range [][2]int{{low, middle}, {middle, high}} {
		span := letters[half[0]:half[1]]
		var within []*part
		for _, p := range parts {
			if rest := strings.TrimPrefix(p.topic[shared:], "-"); rest != "" && strings.Contains(span, rest[:1]) {
				p.fileTopic, within = p.topic[:shared]+"-"+span[:1]+"-to-"+span[len(span)-1:], append(within, p)
			}
		}
		if len(span) > 1 {
			splitByLetter(within, shared, half[0], half[1])
			continue
		}
		for start, group := range groupBy(within, func(topic string) int { return shared + strings.Index(topic[shared:], span) + 1 }) {
			split(group, len(start))
		}
	}
}

func endOfWord(topic string, from int) int {
	from = min(from+1, len(topic))
	if i := strings.IndexByte(topic[from:], '-'); i >= 0 {
		return from + i
	}
	return len(topic)
}

// groupBy groups parts by the start of their topic, whose length is what length returns.
func groupBy(parts []*part, length func(topic string) int) map[string][]*part {
	groups := map[string][]*part{}
	for _, p := range parts {
		start := p.topic[:length(p.topic)]
		groups[start] = append(groups[start], p)
	}
	return groups
}

func sizeOf(parts []*part) (size int) {
	for _, p := range parts {
		size += p.size
	}
	return size
}

// topic returns the arguments of [Files.Part] for the code of a type.
func (e *Emitter) topic(decl *shape.Decl) []string {
	source, name := e.sourceTopics[decl.Schema.Pos.Document()], decl.Name.String()
	return []string{source, strings.TrimPrefix(name, names.Verbatim(path.Base(source)))}
}

// sourceTopics returns the words that tell each file that has a type from the others: its path without the extension,
// and without the folders that all have.
func sourceTopics(decls []*shape.Decl) map[string]string {
	topics := map[string]string{}
	for _, decl := range decls {
		if file := decl.Schema.Pos.Document(); file != "" {
			topics[file] = ""
		}
	}
	sorted := slices.Sorted(maps.Keys(topics))
	common := ""
	if len(sorted) > 0 {
		common, _ = path.Split(sorted[0])
		for !strings.HasPrefix(sorted[len(sorted)-1], common) {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	for _, file := range sorted {
		topics[file] = strings.TrimSuffix(strings.TrimPrefix(file, common), path.Ext(file))
	}
	return topics
}
