package scaffold

import (
	"path"

	"github.com/dave/jennifer/jen"

	"github.com/charter/charter/gen"
	"github.com/charter/charter/gen/internal/emit"
)

// Server is what a main package needs to know.
type Server struct {
	// API, Runtime and Handlers are import paths.
	API, Runtime, Handlers string
	// Package is the name of the package at Handlers, and Handler that of its type.
	Package, Handler string
	Names            gen.Names
}

// Main returns the main.go of a server.
func (s Server) Main() ([]byte, error) {
	f := jen.NewFile("main")
	f.ImportNames(map[string]string{s.API: path.Base(s.API), s.Runtime: "runtime", s.Handlers: s.Package, "log/slog": "slog"})
	f.PackageComment("Command server serves the contract. It is yours to edit.")
	f.Func().Id("main").Params().Block(
		id("addr").Op(":=").Qual("flag", "String").Call(jen.Lit("addr"), jen.Lit("127.0.0.1:8080"), jen.Lit("the address to listen on; :8080 is every interface")),
		jen.Qual("flag", "Parse").Call(),
		jen.If(id("err").Op(":=").Id("run").Call(jen.Op("*").Id("addr")), id("err").Op("!=").Nil()).Block(
			slog("Error", "the server failed", "error", id("err")),
			jen.Qual("os", "Exit").Call(jen.Lit(1)),
		),
	).Line()
	f.Func().Id("run").Params(id("addr").String()).Error().BlockFunc(func(g *jen.Group) {
		s.build(g)
		listen(g)
		shutDown(g)
	}).Line()
	f.Comment("logRequest names the route and not the URL, which may hold secrets.")
	f.Func().Id("logRequest").Params(id("r").Op("*").Qual("net/http", "Request"), id("o").Qual(s.Runtime, "Outcome")).Block(
		id("operation").Op(":=").Lit(""),
		jen.If(id("o").Dot("Route").Op("!=").Nil()).Block(id("operation").Op("=").Id("o").Dot("Route").Dot("ID")),
		slog("Info", "request", "method", id("r").Dot("Method"), "operation", id("operation"),
			"status", id("o").Dot("Status"), "code", id("o").Dot("Code"), "duration", id("o").Dot("Duration")),
	)
	return emit.Render(f)
}

func (s Server) build(g *jen.Group) {
	g.Id("service").Op(":=").Op("&").Qual(s.Handlers, s.Handler).Values()
	g.Id("server").Op(":=").Op("&").Qual("net/http", "Server").Add(emit.Lines(
		id("Handler").Op(":").Qual(s.API, s.Names.ServerFor).Call(id("service"), jen.Qual(s.Runtime, "WithObserver").Call(id("logRequest"))),
		id("ReadHeaderTimeout").Op(":").Add(duration(10, "Second")),
		id("ReadTimeout").Op(":").Add(duration(2, "Minute")),
		id("WriteTimeout").Op(":").Add(duration(2, "Minute")),
		id("IdleTimeout").Op(":").Add(duration(2, "Minute")),
	))
}

func listen(g *jen.Group) {
	g.List(id("ctx"), id("stop")).Op(":=").Qual("os/signal", "NotifyContext").Call(background(), jen.Qual("os", "Interrupt"), jen.Qual("syscall", "SIGTERM"))
	g.Defer().Id("stop").Call().Line()

	g.List(id("listener"), id("err")).Op(":=").Qual("net", "Listen").Call(jen.Lit("tcp"), id("addr"))
	g.If(id("err").Op("!=").Nil()).Block(jen.Return(id("err")))
	g.Add(slog("Info", "listening", "url", jen.Lit("http://").Op("+").Id("listener").Dot("Addr").Call().Dot("String").Call()))
	g.Id("failed").Op(":=").Make(jen.Chan().Error(), jen.Lit(1))
	g.Go().Func().Params().Values(id("failed").Op("<-").Id("server").Dot("Serve").Call(id("listener"))).Call()
	g.Select().Block(
		jen.Case(id("err").Op(":=").Op("<-").Id("failed")).Block(jen.Return(id("err"))),
		jen.Case(jen.Op("<-").Id("ctx").Dot("Done").Call()),
	).Line()
}

func shutDown(g *jen.Group) {
	g.Comment("Requests under way may finish. A second signal ends the process at once.")
	g.Id("stop").Call()
	g.Add(slog("Info", "shutting down"))
	g.List(id("grace"), id("cancel")).Op(":=").Qual("context", "WithTimeout").Call(background(), duration(20, "Second"))
	g.Defer().Id("cancel").Call()
	g.Return(id("server").Dot("Shutdown").Call(id("grace")))
}

func id(name string) *jen.Statement { return jen.Id(name) }

func background() jen.Code { return jen.Qual("context", "Background").Call() }

func duration(n int, unit string) jen.Code { return jen.Lit(n).Op("*").Qual("time", unit) }

// slog returns a call whose arguments are strings and code.
func slog(level string, arguments ...any) jen.Code {
	return jen.Qual("log/slog", level).CallFunc(func(g *jen.Group) {
		for _, argument := range arguments {
			if code, ok := argument.(jen.Code); ok {
				g.Add(code)
			} else {
				g.Lit(argument)
			}
		}
	})
}
