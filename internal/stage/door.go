package stage

import (
	"net"
	"strconv"
	"sync"
	"sync/atomic"
)

// door holds one port for the servers that come and go behind it, so that nobody
// else can take it between two of them. While there is none, it hangs up.
type door struct {
	net.Listener
	current atomic.Pointer[tenant]
}

func openDoor(address string) (*door, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	d := &door{Listener: listener}
	go d.admit()
	return d, nil
}

func (d *door) url() string {
	address := d.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + address.String()
}

func (d *door) admit() {
	for {
		conn, err := d.Accept()
		if err != nil {
			return
		}
		if t := d.current.Load(); t == nil || !t.take(conn) {
			conn.Close()
		}
	}
}

// listener returns the next server's listener. Closing it leaves the port held.
func (d *door) listener() net.Listener {
	t := &tenant{address: d.Addr(), conns: make(chan net.Conn), closed: make(chan struct{})}
	d.current.Store(t)
	return t
}

type tenant struct {
	address net.Addr
	conns   chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func (t *tenant) take(conn net.Conn) bool {
	select {
	case t.conns <- conn:
		return true
	case <-t.closed:
		return false
	}
}

func (t *tenant) Accept() (net.Conn, error) {
	select {
	case conn := <-t.conns:
		return conn, nil
	case <-t.closed:
		return nil, net.ErrClosed
	}
}

func (t *tenant) Close() error {
	t.closing.Do(func() { close(t.closed) })
	return nil
}

func (t *tenant) Addr() net.Addr { return t.address }
