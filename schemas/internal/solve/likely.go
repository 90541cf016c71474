package solve

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/lazyregexp"
)

// likelyTexts gives the text that a reader expects after a key's last word.
var likelyTexts = map[string]string{
	"address": "12 Harbour Road", "line": "12 Harbour Road", "street": "12 Harbour Road", "city": "Lisbon", "country": "PT",
	"zip": "10115", "currency": "EUR", "locale": "en-GB", "language": "en", "timezone": "Europe/Lisbon", "color": "#336699",
	"email": "ada@example.com", "phone": "+15555550123", "username": "ada", "login": "ada", "name": "Example name",
	"url": "https://example.com/", "uri": "https://example.com/", "href": "https://example.com/", "link": "https://example.com/",
	"host": "api.example.com", "hostname": "api.example.com", "domain": "example.com", "ip": "192.0.2.1",
	"path": "/example", "filename": "example.txt", "version": "1.0.0", "status": "active", "state": "active",
	"title": "Example title", "description": "An example description.", "summary": "An example summary.",
	"message": "An example message.", "text": "Some example text.", "date": "2024-03-14", "at": "2024-03-14T09:26:53Z",
	"key": "key",
}

var likelyNumbers = map[string]int64{
	"year": 2024, "month": 3, "day": 14, "port": 8080, "status": 200, "limit": 20, "page": 1, "offset": 0,
	"created": 1710408413, "updated": 1710408413, "at": 1710408413, "timestamp": 1710408413,
}

var lastWord = lazyregexp.New(`([A-Z]?[a-z]+|[A-Z]+)[^A-Za-z]*$`)

// subject returns the last word of a key, in lower case.
func subject(key string) string {
	if match := lastWord.FindStringSubmatch(key); match != nil {
		return strings.ToLower(match[1])
	}
	return "text"
}

// usedCount is roughly how many strings this one must differ from.
func (t *texts) usedCount() int { return max(t.c.serial, len(t.excluded)) }

// likelyText returns ASCII text that is realistic for the value's key. It depends on usedCount.
func (t *texts) likelyText() string {
	word := subject(t.c.Name)
	text, ok := likelyTexts[word]
	switch {
	case word == "id" || word == "ids":
		text = "id" + strconv.Itoa(1000+t.rand.IntN(9000))
	case t.c.Name == "":
		text = "example"
	case !ok:
		text = word
	}
	if taken := t.usedCount(); taken > 0 {
		text += strconv.Itoa(taken)
		if !allows(t.length, len(text)) {
			return strconv.FormatInt(int64(taken), 36)
		}
	}
	return text
}

// likelyNumber returns a number that is realistic for the value's key.
func (s *Solver) likelyNumber(c *state) *big.Rat {
	if number, ok := likelyNumbers[subject(c.Name)]; ok {
		return big.NewRat(number+int64(c.serial), 1)
	}
	if c.serial > 0 || c.Extras == 0 && c.Name == "" {
		return big.NewRat(int64(1+c.serial), 1)
	}
	return big.NewRat(1+s.rand.Int64N(20), 1)
}
