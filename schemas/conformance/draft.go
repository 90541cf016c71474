package conformance

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/charter/charter/schemas/contract/compile"
	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/internal/resource"
)

// draft is a request as JSON values. A session fills in its keys and unique names when it sends it, so the
// same draft can be sent again with other items.
type draft struct {
	op     *operation
	method string
	// params has a value or nil for each parameter of the operation.
	params [][]byte
	// media is nil for a request with no body.
	media   *model.Media
	payload compile.Payload
	body    []byte
	// contentType, if set, overrides the media type's Content-Type.
	contentType string

	// what describes the request in a finding, such as "a request that lacks the body".
	what string
	// tested has the places whose values are under test. A session leaves them as they are.
	tested              []place
	violates, anonymous bool
	// isVaried is set if a valid request differs from the operation's usual one, and isMixed if it does so in many places.
	isVaried, isMixed bool
	// batchOf is what a [batch] has at each of its places, such as "an empty string". It is "" for other drafts.
	batchOf string

	// from says where the items in the path come from, unless scope has them.
	from  itemSource
	scope scope
	// keepsValues is set for an update that sends back the values which its item has.
	keepsValues bool
	// prepare, if set, is an operation that must be called first, as start is before stop.
	prepare *operation
}

// place is a part of a request.
type place struct {
	// input is the index of a parameter, or inBody.
	input   int
	pointer string
}

const inBody = -1

func (p place) child(token string) place {
	return place{p.input, p.pointer + "/" + source.Escape(token)}
}

func (p place) contains(other place) bool {
	return p.input == other.input && strings.HasPrefix(other.pointer+"/", p.pointer+"/")
}

// describe returns words such as "at /name in the body".
func (t *operation) describe(p place) string {
	if p.pointer == "" {
		return "in " + t.inputName(p.input)
	}
	return "at " + p.pointer + " in " + t.inputName(p.input)
}

func (t *operation) inputName(input int) string {
	if input == inBody {
		return "the body"
	}
	return "the " + t.Parameters[input].In + " parameter " + t.Parameters[input].Name
}

// inputs returns the index of each parameter, and then inBody if there is a body.
func (d draft) inputs() (inputs []int) {
	for i := range d.params {
		inputs = append(inputs, i)
	}
	if d.media != nil {
		inputs = append(inputs, inBody)
	}
	return inputs
}

func (d draft) schema(input int) *model.Schema {
	if input == inBody {
		return d.payload.Schema
	}
	return d.op.params.Properties[input].Schema
}

func (d draft) value(input int) []byte {
	if input == inBody {
		return d.body
	}
	return d.params[input]
}

func (d draft) with(input int, value []byte) draft {
	if input == inBody {
		d.body = value
	} else {
		d.params = slices.Clone(d.params)
		d.params[input] = value
	}
	return d
}

func (d draft) testing(p place) draft {
	d.tested = append(slices.Clip(d.tested), p)
	return d
}

func (d draft) isTested(p place) bool {
	return slices.ContainsFunc(d.tested, func(tested place) bool { return tested.contains(p) })
}

var hashSeed = maphash.MakeSeed()

// hash is equal for two drafts of one operation that a session would fill in alike.
func (d draft) hash() uint64 {
	var h maphash.Hash
	h.SetSeed(hashSeed)
	maphash.WriteComparable(&h, d.media)
	for _, input := range d.inputs() {
		maphash.WriteComparable(&h, maphash.Bytes(hashSeed, d.value(input)))
	}
	for _, p := range d.tested {
		maphash.WriteComparable(&h, p)
	}
	return h.Sum64()
}

// isPlain reports whether the draft is an ordinary valid request.
func (d draft) isPlain() bool {
	return !d.violates && !d.anonymous && !d.isVaried && d.from != preferUnused && d.method == d.op.Method
}

// target returns the parameter that the draft violates, or nil. The user's headers do not override it.
func (d draft) target() *model.Parameter {
	if last := len(d.tested) - 1; d.violates && d.tested[last].input != inBody {
		return d.op.Parameters[d.tested[last].input]
	}
	return nil
}

// graft returns base with the part that donor has at a pointer, or without it if donor has none. A server
// that accepts base then has only that part to object to.
func graft(base, donor []byte, pointer string) []byte {
	root, from := resource.Parse(base), resource.Parse(donor)
	if root == nil || from == nil {
		return donor
	}
	return graftNode(root, from, source.Tokens(pointer)).JSON()
}

func graftNode(base, donor *source.Node, tokens []string) *source.Node {
	if len(tokens) == 0 || donor == nil || !base.Is(donor.Kind) {
		return donor
	}
	key := tokens[0]
	if base.Kind == source.Object {
		resource.Set(base, key, graftNode(base.Get(key), donor.Get(key), tokens[1:]))
		return base
	}
	i, err := strconv.Atoi(key)
	if err != nil || i >= min(len(base.Items), len(donor.Items)) {
		return donor
	}
	base.Items[i] = graftNode(base.Items[i], donor.Items[i], tokens[1:])
	return base
}
