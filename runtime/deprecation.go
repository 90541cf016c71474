package runtime

// Deprecation holds the headers with which a deprecated operation answers. Either may be empty.
type Deprecation struct {
	// Date is the Deprecation header of RFC 9745, such as "@1767225600".
	Date string
	// Sunset is the Sunset header of RFC 8594, such as "Fri, 01 Jan 2027 00:00:00 GMT".
	Sunset string
}

// DeprecatedUse is something deprecated that a request used. Its texts come
// from the contract and never from the request, so they are safe as the labels of a metric.
type DeprecatedUse struct {
	// Kind is "operation", "parameter" or "property".
	Kind string
	// Name is the operation's ID or the parameter's name. A property's name
	// follows that of the property or parameter around it, if there is one, as in "address.zip".
	Name string
}

func (u DeprecatedUse) String() string { return u.Kind + " " + u.Name }
