package impl

// ReadAllAsJSON keeps the exchange from reading anything in place, until restore is called.
func (x *Exchange) ReadAllAsJSON() (restore func()) {
	placer, readsSpans := x.in.placer, x.readsSpans
	x.in.placer, x.readsSpans = nil, false
	if x.in.formPending {
		x.in.transcodePendingForm()
	}
	return func() { x.in.placer, x.readsSpans = placer, readsSpans }
}

// MakesJSON reports whether read turns the parameters or a form into JSON.
func (x *Exchange) MakesJSON(read func()) bool {
	x.in.params = nil
	read()
	return x.in.params != nil || x.in.data != nil
}
