package site

import (
	"cmp"

	"github.com/charter/charter/schemas/report/view"
)

// outsideLink leads out of the site. With no URL it is only text.
type outsideLink struct{ Title, URL string }

// OutsideLinks returns the page's externalDocs and, on the overview, the API's contact, terms and license.
func (p *page) OutsideLinks() (links []outsideLink) {
	add := func(label, name, address string) {
		title := name
		if !safeURL.MatchString(address) {
			title, address = cmp.Or(name, address), ""
		}
		if title != "" {
			links = append(links, outsideLink{label + ": " + title, address})
		} else if address != "" {
			links = append(links, outsideLink{label, address})
		}
	}
	add("Further reading", p.ExternalDocs.Get("description").Str(), p.ExternalDocs.Get("url").Str())
	if p.Kind != view.OverviewPage {
		return links
	}
	info := p.View.Root().Get("info")
	contact, license := info.Get("contact"), info.Get("license")
	add("Contact", contact.Get("name").Str(), contact.Get("url").Str())
	if email := contact.Get("email").Str(); email != "" {
		add("Email", email, "mailto:"+email)
	}
	add("Terms of service", "", info.Get("termsOfService").Str())
	add("License", license.Get("name").Str(), license.Get("url").Str())
	return links
}
