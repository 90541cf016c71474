package names

import (
	"math/rand/v2"
	"testing"
)

func TestExported(t *testing.T) {
	for text, want := range map[string]string{
		"order_id": "OrderID", "orderIds": "OrderIDs", "HTTPServer": "HTTPServer", "ORDER_LOCKED": "OrderLocked", "x-request-id": "XRequestID",
		"2xl": "N2xl", "@odata.count": "OdataCount", "$ref": "Ref", "": "Empty", "-1": "Minus1", "<=": "LessEqual", "良": "X良", "größe": "Größe", "\x00": "U0000",
	} {
		if got := Exported(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestCollisionsAreResolvedInAnyOrder(t *testing.T) {
	want := map[string]string{
		"lotCode": "LotCode", "lot_code": "LotUnderscoreCode", "lot-code": "LotMinusCode",
		"MEH": "Meh", "meh": "Meh3", "meh2": "Meh2", "taken": "Taken2",
	}
	keys := []string{"lotCode", "lot_code", "lot-code", "MEH", "meh", "meh2", "taken"}
	for seed := range uint64(20) {
		var scope Scope
		scope.Reserve("Taken")
		got := map[string]*Name{}
		for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(keys)) {
			got[keys[i]] = scope.RequestKey(Declared, nil, keys[i], "")
		}
		scope.Assign()
		for key, name := range got {
			if name.String() != want[key] {
				t.Errorf("seed %d: %s is %s, want %s", seed, key, name, want[key])
			}
		}
	}
}
