package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/charter/charter/bench/generated"
)

// serveSide serves the standard contract on loopback until its input ends. It
// prints its address, and then its CPU time for each line that it reads.
func serveSide(side string) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	code := generated.Contracts["standard"].Charter
	if side == "ogen" {
		code = generated.Contracts["standard"].Ogen
	}
	server := &http.Server{Handler: must(code.Server(nil)), ReadHeaderTimeout: time.Minute}
	go func() { check(server.Serve(listener)) }()
	fmt.Println(listener.Addr())
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		fmt.Println(int64(cpuTime()))
	}
}

// overLoopback compares the CPU that a server, in a process of its own, spends on a request.
func overLoopback(name string) func() []comparison {
	return func() []comparison {
		sides := func() (ours, peer work) { return serverCost("charter", name), serverCost("ogen", name) }
		return []comparison{{input: input{name: name}, sides: sides}}
	}
}

func serverCost(side, name string) work {
	// The process ends with this one, which holds its input open.
	process := exec.Command(must(os.Executable()), "-serve", side)
	input, output := must(process.StdinPipe()), bufio.NewReader(must(process.StdoutPipe()))
	check(process.Start())
	var address string
	must(fmt.Fscanln(output, &address))
	spent := func() (cpu time.Duration) {
		must(fmt.Fprintln(input))
		must(fmt.Fscanln(output, &cpu))
		return cpu
	}

	const connections = 8
	r := inputNamed(name).Messages[0]
	count := 4 << 20 / (len(r.Body) + 8<<10)
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	return func() time.Duration {
		var group sync.WaitGroup
		before := spent()
		for range connections {
			group.Go(func() {
				for range count {
					response, err := client.Do(newRequest(r, "http://"+address))
					check(err)
					must(io.Copy(io.Discard, response.Body))
					if check(response.Body.Close()); response.StatusCode != http.StatusOK {
						panic(side + " answered " + response.Status)
					}
				}
			})
		}
		group.Wait()
		return (spent() - before) / time.Duration(connections*count)
	}
}
