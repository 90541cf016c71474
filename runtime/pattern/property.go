package pattern

import (
	"cmp"
	"strings"
	"sync"
	"unicode"
)

// posixClasses are the sets for [[:alpha:]] and Java's \p{Alnum}.
var posixClasses = map[string]set{
	"alnum":  {{'0', '9'}, {'A', 'Z'}, {'a', 'z'}},
	"alpha":  {{'A', 'Z'}, {'a', 'z'}},
	"ascii":  {{0, 0x7F}},
	"blank":  {{'\t', '\t'}, {' ', ' '}},
	"cntrl":  {{0, 0x1F}, {0x7F, 0x7F}},
	"digit":  digits,
	"graph":  {{'!', '~'}},
	"lower":  {{'a', 'z'}},
	"print":  {{' ', '~'}},
	"punct":  {{'!', '/'}, {':', '@'}, {'[', '`'}, {'{', '~'}},
	"space":  {{'\t', '\r'}, {' ', ' '}},
	"upper":  {{'A', 'Z'}},
	"word":   wordChars,
	"xdigit": {{'0', '9'}, {'A', 'F'}, {'a', 'f'}},
}

// scriptCodes holds the ISO 15924 codes of the scripts in wide use. Package
// unicode knows scripts by their long names only.
var scriptCodes = map[string]string{
	"Arab": "Arabic", "Armn": "Armenian", "Beng": "Bengali", "Bopo": "Bopomofo",
	"Cyrl": "Cyrillic", "Deva": "Devanagari", "Ethi": "Ethiopic", "Geor": "Georgian",
	"Grek": "Greek", "Gujr": "Gujarati", "Guru": "Gurmukhi", "Hang": "Hangul",
	"Hani": "Han", "Hebr": "Hebrew", "Hira": "Hiragana", "Kana": "Katakana",
	"Khmr": "Khmer", "Knda": "Kannada", "Laoo": "Lao", "Latn": "Latin",
	"Mlym": "Malayalam", "Mong": "Mongolian", "Mymr": "Myanmar", "Orya": "Oriya",
	"Sinh": "Sinhala", "Taml": "Tamil", "Telu": "Telugu", "Tibt": "Tibetan",
	"Zinh": "Inherited", "Zyyy": "Common",
}

// properties caches the set of each valid name. The number of such names is finite.
var properties sync.Map

// property returns the code points of \p{name}, or nil if the name is unknown.
func property(name string) set {
	if s, ok := properties.Load(name); ok {
		return s.(set)
	}
	var s set
	switch key, value, keyed := strings.Cut(name, "="); {
	case !keyed:
		s = category(name)
		if s == nil {
			s = binaryProperty(name)
		}
	case key == "General_Category" || key == "gc":
		s = category(value)
	case key == "Script" || key == "sc":
		s = lookup(unicode.Scripts, cmp.Or(scriptCodes[value], value))
	}
	if s != nil {
		properties.Store(strings.Clone(name), s)
	}
	return s
}

// foreignProperty reads the names of Go, Java and Perl: Han, IsLatin, IsL, Alnum.
func foreignProperty(name string) set {
	if s := posixClasses[strings.ToLower(name)]; s != nil {
		return s
	}
	name = strings.TrimPrefix(name, "Is")
	if s := property(name); s != nil {
		return s
	}
	return property("Script=" + name)
}

func category(name string) set {
	return lookup(unicode.Categories, cmp.Or(unicode.CategoryAliases[name], name))
}

func lookup(tables map[string]*unicode.RangeTable, name string) set {
	if table := tables[name]; table != nil {
		return fromTable(table)
	}
	return nil
}

// binaryProperty derives the properties that package unicode lacks, by the rules of the Unicode standard.
func binaryProperty(name string) set {
	switch name {
	case "Any":
		return anything
	case "ASCII":
		return posixClasses["ascii"]
	case "Assigned":
		return fromTable(unicode.Cn).negated()
	case "Alphabetic", "Alpha":
		return fromTable(unicode.L, unicode.Nl, unicode.Other_Alphabetic, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "Lowercase", "Lower":
		return fromTable(unicode.Ll, unicode.Other_Lowercase)
	case "Uppercase", "Upper":
		return fromTable(unicode.Lu, unicode.Other_Uppercase)
	case "Cased":
		return fromTable(unicode.LC, unicode.Other_Lowercase, unicode.Other_Uppercase)
	case "Math":
		return fromTable(unicode.Sm, unicode.Other_Math)
	case "ID_Start", "IDS":
		return identifierChars()
	case "ID_Continue", "IDC":
		return identifierChars(unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
	case "space", "WSpace":
		name = "White_Space"
	case "AHex":
		name = "ASCII_Hex_Digit"
	case "Hex":
		name = "Hex_Digit"
	case "Ideo":
		name = "Ideographic"
	}
	return lookup(unicode.Properties, name)
}

func identifierChars(more ...*unicode.RangeTable) set {
	allowed := fromTable(append(more, unicode.L, unicode.Nl, unicode.Other_ID_Start)...)
	return union(allowed.negated(), fromTable(unicode.Pattern_Syntax, unicode.Pattern_White_Space)).negated()
}
