package mock

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"strings"

	"github.com/charter/charter/runtime/mediatype"
	"github.com/charter/charter/schemas/contract/model"
)

const sampleText = "An example file.\n"

// sampleFile returns a small file that programs for the media type can open, or nil for a type that it does not know.
func sampleFile(mediaType string) []byte {
	var file bytes.Buffer // which no write fails
	picture := image.NewPaletted(image.Rect(0, 0, 64, 64), color.Palette{color.RGBA{R: 74, G: 67, B: 214, A: 255}})
	switch mediatype.Essence(mediaType) {
	case "image/png", "image/*":
		_ = png.Encode(&file, picture)
	case "image/jpeg", "image/jpg":
		_ = jpeg.Encode(&file, picture, nil)
	case "image/gif":
		_ = gif.Encode(&file, picture, nil)
	case "image/svg+xml":
		file.WriteString(`<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><rect width="64" height="64" fill="#4a43d6"/></svg>`)
	case "application/pdf":
		writePDF(&file)
	case "application/zip", "application/x-zip-compressed":
		archive := zip.NewWriter(&file)
		entry, _ := archive.Create("example.txt")
		_, _ = io.WriteString(entry, sampleText)
		_ = archive.Close()
	case "application/gzip", "application/x-gzip":
		packed := gzip.NewWriter(&file)
		_, _ = io.WriteString(packed, sampleText)
		_ = packed.Close()
	case "application/x-tar":
		archive := tar.NewWriter(&file)
		_ = archive.WriteHeader(&tar.Header{Name: "example.txt", Mode: 0o644, Size: int64(len(sampleText))})
		_, _ = io.WriteString(archive, sampleText)
		_ = archive.Close()
	case "audio/wav", "audio/x-wav", "audio/wave":
		// 256 samples of silence: one channel, 8 bits, 8000 Hz.
		file.WriteString("RIFF\x24\x01\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x00\x01\x00\x00")
		file.Write(bytes.Repeat([]byte{0x80}, 256))
	}
	return file.Bytes()
}

// isWholeFile reports whether an example can be a file's content. Of the types above, only SVG can be written as text.
func isWholeFile(e model.Example) bool { return strings.Contains(e.Value.Str(), "<svg") }

// writePDF writes one empty page.
func writePDF(file *bytes.Buffer) {
	objects := []string{"/Type/Catalog/Pages 2 0 R", "/Type/Pages/Kids[3 0 R]/Count 1", "/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<<>>"}
	file.WriteString("%PDF-1.4\n")
	offsets := "0000000000 65535 f \n"
	for i, object := range objects {
		offsets += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n<<%s>>\nendobj\n", i+1, object)
	}
	fmt.Fprintf(file, "xref\n0 4\n%strailer\n<</Size 4/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", offsets, file.Len())
}
