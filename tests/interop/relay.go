// Relays connections to a server, and cuts each after so many bytes of reply: relay ADDRESS BYTES
//
// Counting bytes puts the cut in the middle of a stream however fast the machine is.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"strconv"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: relay ADDRESS BYTES")
	}
	allowance, err := strconv.ParseInt(os.Args[2], 10, 64)
	check(err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	fmt.Println("listening on", listener.Addr())
	for {
		client, err := listener.Accept()
		check(err)
		server, err := net.Dial("tcp", os.Args[1])
		check(err)
		go relay(client, server, allowance)
	}
}

func relay(client, server net.Conn, allowance int64) {
	defer client.Close()
	defer server.Close()
	go func() {
		io.Copy(server, client)
		server.Close()
	}()
	io.CopyN(client, server, allowance)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
