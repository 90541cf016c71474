package main

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

const mutualContract = `
openapi: 3.1.0
info: {title: Vault, version: '1'}
security: [{certificate: []}]
paths: {/state: {get: {operationId: getState, responses: {'204': {description: Done}}}}}
components: {securitySchemes: {certificate: {type: mutualTLS}}}
`

// writeCertificate writes NAME.pem, which signs itself, and NAME.key. It returns the certificate.
func writeCertificate(t *testing.T, name string) []byte {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	template.Subject.CommonName = name
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	_ = os.WriteFile(name+".pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600)
	_ = os.WriteFile(name+".key", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600)
	return certificate
}

// serveTLS runs charter serve until the test ends, and returns its URL.
func serveTLS(t *testing.T, flags string) string {
	t.Helper()
	logged, log := io.Pipe()
	root := (&app{stdout: io.Discard, stderr: log}).rootCommand()
	root.SetArgs(strings.Fields("serve openapi.yaml --addr 127.0.0.1:0 --tls-cert server.pem --tls-key server.key --tls-client-ca client.pem " + flags))
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		log.CloseWithError(root.ExecuteContext(ctx))
		close(ended)
	}()
	t.Cleanup(func() {
		stop()
		<-ended
	})
	first, err := bufio.NewReader(logged).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	go func() { _, _ = io.Copy(io.Discard, logged) }()
	return regexp.MustCompile(`https://[0-9.:]+`).FindString(first)
}

func TestMutualTLS(t *testing.T) {
	t.Chdir(t.TempDir())
	_ = os.WriteFile("openapi.yaml", []byte(mutualContract), 0o600)
	writeCertificate(t, "server")
	writeCertificate(t, "stranger")
	passed := ":" + base64.StdEncoding.EncodeToString(writeCertificate(t, "client")) + ":"
	service := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := strings.Join(r.Header["Client-Cert"], ","); got != passed {
			t.Errorf("the service got the certificate %q", got)
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	defer service.Close()
	_ = os.WriteFile("service.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: service.Certificate().Raw}), 0o600)

	command := func(line string, status int, want string) {
		t.Helper()
		var output strings.Builder
		if got := run(strings.Fields(line), nil, &output, &output); got != status || !strings.Contains(output.String(), want) {
			t.Errorf("%s: want %d and %q, got %d and\n%s", line, status, want, got, &output)
		}
	}
	for _, flags := range []string{"", "--proxy " + service.URL + " --upstream-ca service.pem"} {
		test := "test openapi.yaml -H Client-Cert:claimed --url " + serveTLS(t, flags)
		command(test+" --tls-ca server.pem --tls-cert client.pem --tls-key client.key", 0, "0 errors, 0 warnings")
		command(test+" --tls-ca server.pem --tls-cert stranger.pem --tls-key stranger.key", 0, "requires other credentials")
		command(test+" --tls-ca server.pem", 0, "requires a client certificate")
		command(test, 2, "certificate")
	}
	command("serve openapi.yaml --tls-client-ca client.pem", 2, "needs --tls-cert")
	command("serve openapi.yaml --tls-cert server.pem --tls-key client.key", 2, "does not match")
	command("serve openapi.yaml --tls-cert server.pem --tls-key server.key --tls-client-ca client.key", 2, "client.key has no certificate")
}

func TestPEMFilesAsWindowsSavesThem(t *testing.T) {
	t.Chdir(t.TempDir())
	writeCertificate(t, "server")
	for _, name := range []string{"server.pem", "server.key"} {
		text, _ := os.ReadFile(name)
		_ = os.WriteFile(name, []byte("\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n")), 0o600)
	}
	config, err := (&tlsFlags{cert: "server.pem", key: "server.key", ca: "server.pem"}).client()
	if err != nil || len(config.Certificates) != 1 || config.RootCAs == nil {
		t.Errorf("got %+v, %v", config, err)
	}
}
