package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// drawChart plots each input's ratio as a dot on a logarithmic axis, and each row's geometric mean as a bar.
func drawChart(results []result) []byte {
	const left, right, top, pitch = 400.0, 860.0, 30, 30
	x := func(ratio float64) float64 { return left + (right-left)*min(max(math.Log2(ratio)+2, 0), 9)/9 }
	bottom := top + pitch*len(results)
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 890 %d" font-family="sans-serif" font-size="13">`+"\n", bottom+50)
	add := func(format string, args ...any) { svg = append(fmt.Appendf(svg, format, args...), '\n') }
	add(`<rect width="100%%" height="100%%" fill="#fff"/>`)
	for ratio := 0.25; ratio <= 128; ratio *= 2 {
		colour := "#e2e2e2"
		if ratio == 1 {
			colour = "#555"
		}
		add(`<path d="M%.0f %dV%d" stroke="%s"/><text x="%.0[1]f" y="%[5]d" text-anchor="middle">%[6]gx</text>`, x(ratio), top-10, bottom, colour, bottom+18, ratio)
	}
	for i, r := range results {
		y := top + pitch*i + pitch/3
		peer, _, _ := strings.Cut(r.against, ",")
		add(`<text x="%.0f" y="%d" text-anchor="end">%s <tspan fill="#666">(%s)</tspan></text>`, left-12, y+4, html.EscapeString(r.work), html.EscapeString(peer))
		for _, o := range r.outcomes {
			add(`<circle cx="%.1f" cy="%d" r="4" fill="#2a6fb0" fill-opacity=".45"><title>%s: %.2fx</title></circle>`, x(o.ratio), y, html.EscapeString(o.name), o.ratio)
		}
		add(`<path d="M%.1f %dv20" stroke="#c2410c" stroke-width="3"/>`, x(geometricMean(r.outcomes)), y-10)
	}
	add(`<text x="%.0f" y="%d" text-anchor="middle">Times as fast as the peer. A dot is one input; the bar is the geometric mean.</text>`, (left+right)/2, bottom+40)
	return append(svg, "</svg>\n"...)
}
