package main

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/charter/charter/schemas/contract/source"
)

// tlsFlags name the PEM files for one side of a connection.
type tlsFlags struct {
	cert, key, ca  string
	prefix, caFlag string
}

// add declares PREFIX-cert, PREFIX-key and the flag for the authorities that the other side's certificate must come from.
func (f *tlsFlags) add(cmd *cobra.Command, prefix, certUsage, caFlag, caUsage string) {
	f.prefix, f.caFlag = prefix, caFlag
	cmd.Flags().StringVar(&f.cert, prefix+"-cert", "", certUsage)
	cmd.Flags().StringVar(&f.key, prefix+"-key", "", "the `FILE` with the private key of --"+prefix+"-cert")
	cmd.Flags().StringVar(&f.ca, caFlag, "", caUsage)
	cmd.MarkFlagsRequiredTogether(prefix+"-cert", prefix+"-key")
}

// client returns the configuration for making connections, or nil if no flag is set.
func (f *tlsFlags) client() (config *tls.Config, err error) {
	if f.cert+f.key+f.ca == "" {
		return nil, nil
	}
	config = &tls.Config{MinVersion: tls.VersionTLS12}
	if (f.cert == "") != (f.key == "") {
		return nil, fmt.Errorf("--%s-cert and --%[1]s-key need each other", f.prefix)
	}
	if f.cert != "" {
		pair, err := f.keyPair()
		if err != nil {
			return nil, fmt.Errorf("--%s-cert %s with --%s-key %s: %w", f.prefix, f.cert, f.prefix, f.key, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if f.ca != "" {
		config.RootCAs, err = readAuthorities(f.ca)
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", f.caFlag, err)
		}
	}
	return config, nil
}

// server returns the configuration for accepting connections, or nil if no flag is set.
func (f *tlsFlags) server() (*tls.Config, error) {
	config, err := f.client()
	switch {
	case config == nil:
		return nil, err
	case config.Certificates == nil:
		return nil, fmt.Errorf("--%s needs --%s-cert and --%s-key", f.caFlag, f.prefix, f.prefix)
	case config.RootCAs != nil:
		// The contract says which operations need a certificate, so the handshake does not require one.
		config.ClientAuth, config.ClientCAs, config.RootCAs = tls.VerifyClientCertIfGiven, config.RootCAs, nil
	}
	return config, nil
}

func (f *tlsFlags) keyPair() (tls.Certificate, error) {
	cert, certErr := readPEM(f.cert)
	key, keyErr := readPEM(f.key)
	if err := cmp.Or(certErr, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(cert, key)
}

// readPEM reads a file as text, since a byte order mark would hide its first block.
func readPEM(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	return source.Text(data), err
}

func readAuthorities(file string) (*x509.CertPool, error) {
	text, err := readPEM(file)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s has no certificate in PEM form", file)
	}
	return pool, nil
}
