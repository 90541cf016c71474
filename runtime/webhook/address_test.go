package webhook

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

// These tests call the check itself, and dial nothing.
func TestCheckAddress(t *testing.T) {
	const refused = `
		0.0.0.0 0.1.2.3 10.0.0.1 10.255.255.255 100.64.0.0 100.100.100.200 100.127.255.255 127.0.0.1 127.255.255.254 168.63.129.16
		169.254.169.254 172.16.0.0 172.31.255.255 192.0.0.192 192.0.2.1 192.88.99.1 192.168.1.1 198.18.0.1 198.19.255.255
		198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
		:: ::1 ::1%lo fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd00:ec2::254 ff02::1 100::1 2001:db8::1 2001:db8::1%eth0 3fff::1 5f00::1
		::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::ffff:10.0.0.1%eth0 ::127.0.0.1 ::8.8.8.8 ::ffff:0:10.0.0.1
		64:ff9b::10.0.0.1 64:ff9b::169.254.169.254 64:ff9b:1::8.8.8.8 2002:7f00:1:: 2002:c0a8:101::1
		2001:0:4136:e378:8000:63bf:3fff:fdd2 2600::5efe:10.0.0.1 2600::200:5efe:127.0.0.1 2002:808:808::5efe:10.0.0.1
		localhost 0x7f.1 2130706433 0177.0.0.1`
	const public = `
		1.1.1.1 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 172.15.255.255 172.32.0.0
		192.169.0.0 198.20.0.0 223.255.255.255
		2606:4700::1111 2001:4860::8888 2001:200::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8 2002:808:808::1 2600::200:5efe:8.8.8.8`
	for hosts, want := range map[string]bool{refused: false, public: true} {
		for host := range strings.FieldsSeq(hosts) {
			if err := checkAddress(net.JoinHostPort(host, "443"), nil); (err == nil) != want {
				t.Errorf("%s: got %v", host, err)
			}
		}
	}
}

func TestAllowedNetworksAddToThePublicOnes(t *testing.T) {
	allowed := []netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fe80::/64")}
	for host, want := range map[string]bool{"10.1.2.3": true, "::ffff:10.1.2.3": true, "fe80::1%eth0": true, "1.1.1.1": true, "10.2.0.1": false, "::1": false} {
		if err := checkAddress(net.JoinHostPort(host, "80"), allowed); (err == nil) != want {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestTheTransportHasNoProxy(t *testing.T) {
	if publicTransport().Proxy != nil {
		t.Error("a proxy would connect to addresses that the check never sees")
	}
}
