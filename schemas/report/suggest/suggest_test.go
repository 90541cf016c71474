package suggest

import "testing"

func TestClosest(t *testing.T) {
	known := []string{"id", "type", "subscriptionId", "minLength", "maxLength", "größe"}
	for name, want := range map[string]string{
		"subscription_id": "subscriptionId", "SUBSCRIPTION-ID": "subscriptionId", "ID": "id", "tpye": "type", "maxLenght": "maxLength",
		"minlength": "minLength", "grösse": "", "größ": "größe", "ip": "", "name": "", "": "", "type": "",
	} {
		if got := Closest(name, known); got != want {
			t.Errorf("%q suggests %q, want %q", name, got, want)
		}
	}
	if got := Hint("typ", known); got != `Did you mean "type"?` {
		t.Errorf("got %s", got)
	}
}
