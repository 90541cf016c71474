// Dist builds charter for the platforms named as OS/ARCH, and packs each build
// into an archive in dist/. It is Go so that it needs neither tar nor zip.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	version := flag.String("version", "devel", "the version in the names of the archives")
	flag.Parse()
	if err := run(*version, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(version string, platforms []string) error {
	if err := errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o777)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := pack(version, system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join("dist", name), archive, 0o666); err != nil {
			return err
		}
		fmt.Println("dist/" + name)
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile("dist/SHA256SUMS", sums, 0o666)
}

func pack(version, system, arch string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "charter-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name = fmt.Sprintf("charter_%s_%s_%s", version, system, arch)
	folder := filepath.Join(stage, name)

	build := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", folder+"/", "./cmd/charter")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return "", nil, err
	}
	readme, err := os.ReadFile("README.md")
	if err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(folder, "README.md"), readme, 0o666); err != nil {
		return "", nil, err
	}
	if system == "windows" {
		archive, err = zipped(os.DirFS(stage))
		return name + ".zip", archive, err
	}
	archive, err = tarred(os.DirFS(stage))
	return name + ".tar.gz", archive, err
}

func zipped(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := errors.Join(archive.AddFS(files), archive.Close())
	return out.Bytes(), err
}

func tarred(files fs.FS) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close())
	return out.Bytes(), err
}
