package webhook

import (
	"encoding/binary"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"syscall"
	"time"
)

// ErrInternalAddress is in the error of a call whose URL, or a redirect from it, leads to an address that is not public.
var ErrInternalAddress = errors.New("the address is not public, and the sender has no webhook.WithAllowedNetworks for it")

// NewTransport returns the transport of a sender's default client, for a client of your own to build on. It connects
// only to public addresses and the allowed networks. It checks the address as it connects, so a name cannot resolve to
// another afterwards. It uses no proxy, because it would then see only the proxy's address.
func NewTransport(allowed ...netip.Prefix) *http.Transport {
	allowed = slices.Clone(allowed)
	dialer := &net.Dialer{
		Timeout: 30 * time.Second,
		Control: func(_, address string, _ syscall.RawConn) error { return checkAddress(address, allowed) },
	}
	return &http.Transport{
		DialContext: dialer.DialContext, ForceAttemptHTTP2: true, MaxIdleConns: 100,
		IdleConnTimeout: 90 * time.Second, TLSHandshakeTimeout: 10 * time.Second, ExpectContinueTimeout: time.Second,
	}
}

// publicTransport is shared, so that senders reuse connections.
var publicTransport = sync.OnceValue(func() *http.Transport { return NewTransport() })

// checkAddress returns an error unless the IP address and port may be dialled.
func checkAddress(address string, allowed []netip.Prefix) error {
	target, err := netip.ParseAddrPort(address)
	ip := target.Addr().WithZone("").Unmap() // no prefix contains an address with a zone, or a mapped one
	if err != nil || !isPublic(ip) && !within(allowed, ip) {
		return ErrInternalAddress
	}
	return nil
}

func within(networks []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(ip) })
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	sixToFour  = netip.MustParsePrefix("2002::/16")

	// notPublic leaves out what lies outside globalIPv6, such as loopback, link-local and unique local addresses.
	notPublic = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),        // this host
		netip.MustParsePrefix("10.0.0.0/8"),       // private
		netip.MustParsePrefix("100.64.0.0/10"),    // shared by a carrier or a cloud
		netip.MustParsePrefix("127.0.0.0/8"),      // loopback
		netip.MustParsePrefix("168.63.129.16/32"), // Azure's host agent, which looks public
		netip.MustParsePrefix("169.254.0.0/16"),   // link-local, with the metadata services of clouds
		netip.MustParsePrefix("172.16.0.0/12"),    // private
		netip.MustParsePrefix("192.0.0.0/24"),     // protocol assignments
		netip.MustParsePrefix("192.0.2.0/24"),     // documentation
		netip.MustParsePrefix("192.88.99.0/24"),   // 6to4 relays
		netip.MustParsePrefix("192.168.0.0/16"),   // private
		netip.MustParsePrefix("198.18.0.0/15"),    // benchmarks
		netip.MustParsePrefix("198.51.100.0/24"),  // documentation
		netip.MustParsePrefix("203.0.113.0/24"),   // documentation
		netip.MustParsePrefix("224.0.0.0/3"),      // multicast, reserved and broadcast
		netip.MustParsePrefix("2001::/23"),        // protocol assignments, with Teredo
		netip.MustParsePrefix("2001:db8::/32"),    // documentation
		netip.MustParsePrefix("3fff::/20"),        // documentation
	}
)

// isPublic reports whether ip is on the internet. An IPv6 address that leads to an IPv4 one is public only if that is.
func isPublic(ip netip.Addr) bool {
	if ip.Is4() {
		return !within(notPublic, ip)
	}
	b := ip.As16()
	publicAt := func(offset int) bool { return isPublic(netip.AddrFrom4([4]byte(b[offset:]))) }
	// An ISATAP address has this before its IPv4 address, and two flags that do not matter here.
	const isatapMark, isatapFlags = 0x0000_5efe, 0x0300_0000
	switch {
	case nat64.Contains(ip):
		return publicAt(12)
	case sixToFour.Contains(ip) && !publicAt(2):
		return false
	case binary.BigEndian.Uint32(b[8:])&^isatapFlags == isatapMark && !publicAt(12):
		return false
	}
	return globalIPv6.Contains(ip) && !within(notPublic, ip)
}
