package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/charter/charter/examples/platform/api"
	"github.com/charter/charter/examples/platform/internal/database/databasetest"
	"github.com/charter/charter/runtime"
)

func phone(id api.DeviceID, token string) *api.Registration {
	return &api.Registration{DeviceID: runtime.Some(id), Token: token, Platform: api.PlatformIOS}
}

// wantDevices checks a user's devices, each written "id token vendor name", in any order.
func (f *fixture) wantDevices(user string, want ...string) {
	f.Helper()
	var got []string
	for _, d := range must(f.devices.List(f.ctx, user))(f) {
		got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", d.ID, d.Token, d.Vendor, d.Name)))
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		f.Errorf("%s has the devices %q, want %q", user, got, want)
	}
}

func TestRegisterCreatesAndRefreshes(t *testing.T) {
	onEach(t, func(f *fixture) {
		c := f.client("u1", "o1")
		first := must(c.RegisterDevice(f.ctx, &api.Registration{Token: "t1", Platform: api.PlatformIOS, Name: runtime.Some("Work")}))(f)
		second := must(c.RegisterDevice(f.ctx, &api.Registration{Token: "t2", Platform: api.PlatformIOS}))(f)
		if !first.Success || first.DeviceID == second.DeviceID {
			f.Fatalf("got %+v and %+v", first, second)
		}
		// The device is the user's, so it is the same one in another organisation.
		if again := must(f.client("u1", "o2").RegisterDevice(f.ctx, phone(first.DeviceID, "t3")))(f); again.DeviceID != first.DeviceID {
			f.Errorf("a refresh answered with the id %s", again.DeviceID)
		}
		f.wantDevices("u1", string(first.DeviceID)+" t3 apns Work", string(second.DeviceID)+" t2 apns")
	})
}

func TestVendors(t *testing.T) {
	onEach(t, func(f *fixture) {
		for id, r := range map[api.DeviceID]api.Registration{
			"a": {Platform: api.PlatformIOS},
			"b": {Platform: api.PlatformAndroid},
			"c": {Platform: api.PlatformIOS, Vendor: runtime.Some(api.VendorFcm)},
			"d": {Platform: api.PlatformWeb, Vendor: runtime.Some(api.VendorWebpush)},
		} {
			r.DeviceID, r.Token = runtime.Some(id), string(id)
			must(f.client("u1", "o1").RegisterDevice(f.ctx, &r))(f)
		}
		f.wantDevices("u1", "a a apns", "b b fcm", "c c fcm", "d d webpush")
	})
}

func TestRefusedRegistrationWritesNothing(t *testing.T) {
	onEach(t, func(f *fixture) {
		must(f.client("u2", "o1").RegisterDevice(f.ctx, phone("a", "t1")))(f)
		for body, pointer := range map[string]string{
			`{"token": "t1", "platform": "web"}`:                               "/vendor",
			`{"token": "t1", "platform": "tv"}`:                                "/platform",
			`{"token": "t1"}`:                                                  "/platform",
			`{"token": "t1", "platform": "ios", "deviceId": ""}`:               "/deviceId",
			`{"token": "t1", "platform": "ios", "name": "\u0000"}`:             "/name",
			`{"token": "", "platform": "ios"}`:                                 "/token",
			`{"token": "` + strings.Repeat("t", 513) + `", "platform": "ios"}`: "/token",
		} {
			f.wantViolation("POST", "/notifications/devices", body, pointer)
		}
		f.wantDevices("u2", "a t1 apns")
		if databasetest.Count(f, f.db, `users WHERE id = 'u1'`) != 0 {
			f.Error("a refused request wrote its user")
		}
	})
}

// Storage holds all that the contract allows, in the widest characters and with nothing to compress.
func TestLongestValuesFit(t *testing.T) {
	wide := func(length int) string {
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = rune(0x10000 + i*i*7919%0xF0000)
		}
		return string(runes)
	}
	onEach(t, func(f *fixture) {
		user, r := wide(63), phone(api.DeviceID(wide(255)), wide(512))
		r.Name = runtime.Some(wide(255))
		must(f.client(user, "o1").RegisterDevice(f.ctx, r))(f)
		f.wantDevices(user, wide(255)+" "+wide(512)+" apns "+wide(255))
	})
}

func TestOwnerIsTheCaller(t *testing.T) {
	onEach(t, func(f *fixture) {
		must(f.client("u2", "o1").RegisterDevice(f.ctx, phone("a", "t2")))(f)
		body := `{"userId": "u2", "deviceId": "a", "token": "t1", "platform": "ios"}`
		if status, answer := f.send(f.token("u1", "o1"), "POST", "/notifications/devices", body); status != http.StatusOK {
			f.Fatalf("got %d %s", status, answer)
		}
		f.wantDevices("u1", "a t1 apns")
		f.wantDevices("u2", "a t2 apns")
	})
}

func TestTokenHasOneHolder(t *testing.T) {
	onEach(t, func(f *fixture) {
		must(f.client("u1", "o1").RegisterDevice(f.ctx, phone("a", "t1")))(f)
		must(f.client("u1", "o1").RegisterDevice(f.ctx, phone("b", "t1")))(f)
		f.wantDevices("u1", "b t1 apns")
		must(f.client("u2", "o2").RegisterDevice(f.ctx, phone("b", "t1")))(f)
		f.wantDevices("u1")
		f.wantDevices("u2", "b t1 apns")
	})
}

func TestUnregister(t *testing.T) {
	onEach(t, func(f *fixture) {
		owner, other := f.client("u1", "o1"), f.client("u2", "o1")
		must(owner.RegisterDevice(f.ctx, phone("kept", "t0")))(f)
		for _, id := range []api.DeviceID{"a", "a/b", "a%2Fb", "100%", "/", "%", "..", "../kept", "é ?#"} {
			params := api.UnregisterDeviceParams{DeviceID: id}
			must(owner.RegisterDevice(f.ctx, phone(id, "t1")))(f)
			f.wantError(other.UnregisterDevice(f.ctx, params), api.ErrNotFound)
			f.wantDevices("u1", "kept t0 apns", string(id)+" t1 apns")
			f.wantError(owner.UnregisterDevice(f.ctx, params), nil)
			f.wantError(owner.UnregisterDevice(f.ctx, params), api.ErrNotFound)
			f.wantDevices("u1", "kept t0 apns")
		}
	})
}
