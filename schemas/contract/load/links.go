package load

import (
	"slices"
	"strings"

	"github.com/charter/charter/schemas/contract/model"
	"github.com/charter/charter/schemas/contract/source"
	"github.com/charter/charter/schemas/report/rule"
)

var linkFields = strings.Fields("operationRef operationId parameters requestBody description server")

// writtenLink is a link whose target is found once every operation has been read.
type writtenLink struct {
	at   locatedNode
	link *model.Link
}

// readLinks reads a response's links. They do not affect validation, so problems are only warnings.
func (d *documentReader) readLinks(v locatedNode) (links []*model.Link) {
	list, _, _ := d.tryFollow(v)
	if !list.Is(source.Object) {
		return nil
	}
	for entry := range list.children() {
		target, at, err := d.tryFollow(entry)
		if err != nil && err.message != "" {
			d.warn(rule.RefUnresolved, at, err.fix, "the link is left out: %s", err.message)
		}
		if target.Is(source.Object) {
			d.checkFields(target, linkFields)
			link := &model.Link{Name: entry.name, Node: target.Node}
			links, d.links = append(links, link), append(d.links, writtenLink{target, link})
		}
	}
	return links
}

// resolveLinks finds the operation of each link, and warns if there is none.
func (l *loader) resolveLinks() {
	if l.links == nil {
		return
	}
	byID, byNode := map[string]*model.Operation{}, map[*source.Node]*model.Operation{}
	var ids []string
	for _, op := range slices.Concat(l.contract.Operations, l.contract.Webhooks) {
		byID[op.ID], byNode[op.Node], ids = op, op, append(ids, op.ID)
	}
	for _, written := range l.links {
		name, fix := written.at.get("operationId"), ""
		if ref := written.at.get("operationRef"); ref.Is(source.String) {
			target, _ := l.resolve(ref, ref.Text)
			target, _, _ = l.tryFollow(target)
			name, written.link.Operation = ref, byNode[target.Node]
			if strings.Contains(ref.Text, "://") {
				continue // it may lead to another API
			}
		} else if name.Node != nil {
			written.link.Operation = byID[name.Text]
		}
		if written.link.Operation == nil {
			if name.Node != nil {
				fix = l.hint(name.Text, func() []string { return ids })
			}
			l.warn(rule.RefUnresolved, name, fix, "the link leads to no operation of the contract, and is left out")
		}
	}
}
