package operations

import (
	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen/internal/emit"
)

// webhooks declares the sender for the side that serves the API, and the receivers for the side that calls it.
func (p printer) webhooks(f *emit.Files) {
	if p.Server {
		comment := emit.Comment(p.sender.String()+" sends the API's webhooks and callbacks. It validates what it sends, and is safe for concurrent use.",
			"Its default HTTP client connects only to public addresses. Package webhook has the options that allow others, and webhook.WithSigner.")
		p.clientType(f.File, comment, p.sender, p.newSender, false)
		for _, op := range p.Webhooks {
			op.part(f).Add(p.comment(op, op.Name.String(), "sends", p.clientNotes(op))).Add(p.clientMethod(op, p.sender)).Line()
		}
	}
	if !p.Client {
		return
	}
	p.authenticator(f.Part(), &p.hookAuth, "the senders of secured webhooks")
	for _, op := range p.Webhooks {
		auth := new(Authenticator)
		if len(p.schemesOf(op.route.Security)) > 0 {
			auth = &p.hookAuth
		}
		serve := jen.Func().Params(p.exchangeParam()).Block(p.serve(op, id("handle"))...)
		op.part(f).Add(p.comment(op, op.receiver.String(), "returns an http.Handler, for any path, that validates and handles",
			"It checks a signature only if it is given webhook.WithVerifier.")).
			Add(p.constructor(op.receiver.String(), id("handle").Func().Add(p.handlerSignature(op)), auth,
				"NewReceiver", jen.Op("&").Id("catalog"), id(op.local("route")), serve)).Line()
	}
}
