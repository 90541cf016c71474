package docs

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/charter/charter/schemas/project/replace"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/fence"
	"github.com/charter/charter/schemas/project"
	"github.com/charter/charter/schemas/report/finding"
	"github.com/charter/charter/schemas/report/rule"
)

// WriteMarkers inserts each suggested marker in its fence's info string, and returns how many it inserted.
// It changes no other byte.
func WriteMarkers(p *project.Project, c *model.Contract) (int, error) {
	k := newChecker(c, compile.New())
	pages, err := k.read(p, true)
	if err != nil || slices.ContainsFunc(k.findings, func(f finding.Finding) bool { return f.Rule == rule.DocsConfig }) {
		return 0, err // the gate then reports the configuration
	}
	written := 0
	for _, page := range pages {
		suggested := slices.DeleteFunc(page.Fences, func(f Fence) bool { return f.suggestion == "" })
		if len(suggested) == 0 {
			continue
		}
		if err := writePage(p, page, suggested); err != nil {
			return written, fmt.Errorf("cannot write %s: %w", page.File, err)
		}
		written += len(suggested)
	}
	return written, nil
}

func writePage(p *project.Project, page Page, suggested []Fence) error {
	saved, err := p.ReadFile(page.File)
	if err != nil {
		return err
	}
	if !bytes.Equal(source.Text(saved), page.Text) {
		return replace.ErrChanged
	}
	encoder, mark := encodingOf(saved)
	words := map[int]string{}
	for _, f := range suggested {
		words[f.Line] = f.suggestion
	}
	if original, err := encoder.Bytes(page.Text); err != nil || !bytes.Equal(original, saved[len(mark):]) {
		return errors.New("it is not valid UTF-16")
	}
	text, err := encoder.Bytes(fence.AddWords(page.Text, words))
	if err != nil {
		return err
	}
	return replace.File(filepath.Join(p.Root, page.File), saved, slices.Concat(mark, text))
}

// encodingOf returns what undoes [source.Text] for a file: an encoder, and the byte order mark.
func encodingOf(saved []byte) (*encoding.Encoder, []byte) {
	for mark, e := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": encoding.Nop,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			return e.NewEncoder(), []byte(mark)
		}
	}
	return encoding.Nop.NewEncoder(), nil
}
