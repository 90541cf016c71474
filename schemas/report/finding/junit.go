package finding

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"strings"
)

// junitStyle writes one test case for each operation, and one for the findings that belong to none.
type junitStyle struct{ findings map[string]List }

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Output   string      `xml:"system-out"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func (*junitStyle) open(*bufio.Writer) {}

func (j *junitStyle) finding(_ *bufio.Writer, f Finding, _ bool) {
	j.findings[f.Operation] = append(j.findings[f.Operation], f)
}

func (j *junitStyle) close(w *bufio.Writer, s summary) {
	suite := junitSuite{Name: "charter"}
	for _, row := range s.Coverage {
		suite.add(row.Operation, row.Skipped, j.findings[row.Operation])
	}
	if rest := j.findings[""]; rest != nil {
		suite.add("contract", "", rest)
	}
	var text strings.Builder
	buffer := bufio.NewWriter(&text)
	s.write(buffer)
	_ = buffer.Flush() // it is in memory
	suite.Output = text.String()
	data, _ := xml.MarshalIndent(suite, "  ", "  ") // strings and numbers cannot fail
	fmt.Fprintf(w, "%s<testsuites>\n%s\n</testsuites>\n", xml.Header, data)
}

func (s *junitSuite) add(name, skipped string, findings List) {
	c := junitCase{Name: name, Class: s.Name}
	for _, f := range findings {
		text := strings.TrimSpace(f.String()+"\n"+f.Fix) + "\n"
		if f.Severity != Error {
			c.Output += text
			continue
		}
		// Many readers show only one failure of a case, so it has the text of all.
		if c.Failure == nil {
			c.Failure = &junitMessage{Message: f.Message, Type: string(f.Rule)}
			s.Failures++
		}
		c.Failure.Text += text
	}
	if c.Failure == nil && skipped != "" {
		c.Skipped = &junitMessage{Message: "an operation " + skipped}
		s.Skipped++
	}
	s.Tests, s.Cases = s.Tests+1, append(s.Cases, c)
}
