package wire

// tagIndex finds the branch of a union that a value of its tag selects.
type tagIndex struct {
	strings  index
	branches []int // one for each of strings
	// texts are the other values as their cases write them, and others finds them in any spelling.
	texts        index
	textBranches []int
	others       map[Fingerprint]int
	fallback     int // the default branch, or noBranch
}

func newTagIndex(tag *Tag) (x tagIndex) {
	if tag == nil {
		return x
	}
	x.others, x.fallback = map[Fingerprint]int{}, noBranch
	if tag.HasDefault {
		x.fallback = tag.Default
	}
	for _, c := range tag.Cases {
		if value := []byte(c.Value); value[0] == '"' {
			x.strings.add(string(Unquote(value)))
			x.branches = append(x.branches, c.Branch)
		} else {
			x.texts.add(c.Value)
			x.textBranches, x.others[FingerprintOf(value)] = append(x.textBranches, c.Branch), c.Branch
		}
	}
	return x
}

// branchOfTag returns the branch for the tag value at offset, which is -1 if the tag is absent.
func (d *Decoder) branchOfTag(x *tagIndex, offset int) int {
	switch typeOf[byteAt(d.data, offset)] {
	case String:
		text, _ := d.stringAt(offset)
		if i := x.strings.find(text); i >= 0 {
			return x.branches[i]
		}
	case Integer, Boolean, Null:
		if i := x.texts.find(d.data[offset:valueEnd(d.data, offset)]); i >= 0 {
			return x.textBranches[i]
		}
		f, _ := d.fingerprint(offset)
		if i, ok := x.others[f]; ok {
			return i
		}
	}
	return x.fallback
}

// reportBadTag lists the violation of an object whose tag selects no branch. offset is as for branchOfTag.
func (d *Decoder) reportBadTag(tag *Tag, object, offset int) {
	if offset < 0 {
		d.reportKey(tag.Property, "required", object, "is required")
		return
	}
	values := make([]string, len(tag.Cases))
	for i, c := range tag.Cases {
		values[i] = c.Value
	}
	d.reportKey(tag.Property, "discriminator", offset, "must be one of "+joinFirstFew(values))
}
