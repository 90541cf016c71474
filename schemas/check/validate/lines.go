package validate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

const (
	// batchSize is small enough that a few reused buffers stay in the processor's cache.
	batchSize = 128 << 10
	// readSize saves system calls, since source.TextReader asks for 4 KiB at a time.
	readSize = 32 << 10
	// maxLine bounds one line, and with it the memory that a file can take.
	maxLine = 256 << 20
)

// batch is a sequence of whole lines.
type batch struct {
	text      []byte
	firstLine int
	result    chan Result
}

// Lines validates JSON Lines on all cores, in bounded memory. It calls emit with the
// results in the file's order. Blank lines hold no value.
func (v *Validator) Lines(file string, r io.Reader, emit func(Result)) error {
	pending := make(chan batch, 2*runtime.GOMAXPROCS(0))
	spare := make(chan []byte, cap(pending)+3)
	var err error
	go func() {
		defer close(pending)
		err = split(source.TextReader(bufio.NewReaderSize(r, readSize)), spare, func(b batch) {
			pending <- b
			go func() { b.result <- v.batch(file, b) }()
		})
	}()
	for b := range pending {
		emit(<-b.result)
		select {
		case spare <- b.text:
		default:
		}
	}
	return err
}

// split cuts a stream into batches, and reuses buffers from spare when it can.
func split(r io.Reader, spare <-chan []byte, send func(batch)) error {
	var rest []byte
	for line, done := 1, false; !done; {
		var text []byte
		select {
		case text = <-spare:
		default:
		}
		text = append(text[:0], rest...)
		end := 0
		for end == 0 && !done {
			if len(text) > maxLine {
				return fmt.Errorf("line %d is longer than the limit of %d MiB", line, maxLine>>20)
			}
			start := len(text)
			size := max(batchSize-start, batchSize/2)
			text = slices.Grow(text, size)
			n, err := io.ReadFull(r, text[start:start+size])
			text = text[:start+n]
			done = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			if done {
				end = len(text)
			} else if err != nil {
				return err
			} else if i := bytes.LastIndexByte(text[start:], '\n'); i >= 0 {
				end = start + i + 1
			}
		}
		rest = append(rest[:0], text[end:]...)
		lines := bytes.Count(text[:end], []byte{'\n'})
		send(batch{text[:end], line, make(chan Result, 1)})
		line += lines
	}
	return nil
}

func (v *Validator) batch(file string, b batch) (result Result) {
	number := b.firstLine - 1
	for line := range bytes.Lines(b.text) {
		number++
		line = bytes.TrimSuffix(line, []byte("\n"))
		if len(line) > 0 && line[len(line)-1] <= ' ' {
			line = bytes.TrimRight(line, " \t\r")
		}
		if len(line) == 0 {
			continue
		}
		result.Values++
		if findings := v.JSON(file, line); findings != nil {
			text := string(line)
			for i := range findings {
				findings[i].Pos.Line, findings[i].Line = number, text
				if findings[i].Rule == rule.Syntax && findings[i].Fix == "" {
					findings[i].Fix = "JSON Lines has one whole value on each line, which ends in LF or CRLF."
				}
			}
			result.Findings = append(result.Findings, findings...)
		}
	}
	return result
}
