package interlocktest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/icholy/digest"

	"example.com/leasebook/test/testenv"
)

func serveHTTP(t testing.TB, wiring testenv.Object, handle func(*Device, http.ResponseWriter, *http.Request)) *Device {
	d, listener := newDevice(t, wiring.With(testenv.Object{"password": Password}))
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hangUpUnless(!d.unplugged())
		handle(d, w, r)
	})}
	go func() { _ = server.Serve(listener) }()
	return d
}

func hangUpUnless(answer bool) {
	if !answer {
		panic(http.ErrAbortHandler)
	}
}

// timer reads a timer's seconds, and fails the test for those that a device would misread.
func (d *Device) timer(text string) time.Duration {
	seconds, err := strconv.Atoi(text)
	if err != nil || seconds < 1 || seconds > 86400 {
		d.t.Errorf("the relay was sent a timer of %q seconds", text)
	}
	return time.Duration(seconds) * time.Second
}

func bit(on bool) byte { return map[bool]byte{true: 1}[on] }

// WebRelay starts a ControlByWeb WebRelay whose state has the relay in an element such as relaystate,
// relay2state or relay2. Any other relay of it is always on.
func WebRelay(t testing.TB, element string) *Device {
	number := strings.TrimSuffix(strings.TrimPrefix(element, "relay"), "state")
	channel, _ := strconv.Atoi(number)
	return serveHTTP(t, testenv.Object{"model": "webrelay", "channel": channel}, func(d *Device, w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "admin" || password != Password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		switch query, state := r.URL.Query(), r.URL.Query().Get("relay"+number+"State"); {
		case r.URL.Path == "/stateFull.xml" && len(query) == 0:
		case r.URL.Path == "/stateFull.xml" && len(query) == 1 && (state == "0" || state == "1"):
			hangUpUnless(d.obey(Command{On: state == "1"}))
		case r.URL.Path == "/stateFull.xml" && len(query) == 2 && state == "2":
			hangUpUnless(d.obey(Command{On: true, Timer: d.timer(query.Get("pulseTime" + number))}))
		default:
			t.Errorf("the WebRelay was sent %s", r.URL)
		}
		fmt.Fprintf(w, "<?xml version='1.0' encoding='utf-8'?>\r\n<datavalues>\r\n<relay21state>1</relay21state><%s>%d</%[1]s><inputstate>1</inputstate></datavalues>", element, bit(d.On()))
	})
}

// Shelly starts a Shelly Gen2 whose switch 1 is in use.
func Shelly(t testing.TB) *Device {
	return serveHTTP(t, testenv.Object{"model": "shelly", "channel": 1}, func(d *Device, w http.ResponseWriter, r *http.Request) {
		if !signed(r) {
			w.Header().Set("WWW-Authenticate", `Digest qop="auth", realm="shelly", nonce="60dc59c6", algorithm=SHA-256`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		query, was := r.URL.Query(), d.On()
		switch c := (Command{On: query.Get("on") == "true"}); {
		case query.Get("id") == "1" && r.URL.Path == "/rpc/Switch.GetStatus":
			fmt.Fprintf(w, `{"id":1,"source":"http","output":%t}`, was)
		case query.Get("id") == "1" && r.URL.Path == "/rpc/Switch.Set" && (c.On || !query.Has("toggle_after")):
			if query.Has("toggle_after") {
				c.Timer = d.timer(query.Get("toggle_after"))
			}
			hangUpUnless(d.obey(c))
			fmt.Fprintf(w, `{"was_on":%t}`, was)
		default:
			t.Errorf("the Shelly was sent %s", r.URL)
		}
	})
}

// signed checks SHA-256 Digest authentication.
func signed(r *http.Request) bool {
	hash := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	c, err := digest.ParseCredentials(r.Header.Get("Authorization"))
	return err == nil && c.Response == hash(hash("admin", "shelly", Password), "60dc59c6", fmt.Sprintf("%08x", c.Nc), c.Cnonce, "auth", hash(r.Method, r.RequestURI))
}

// Modbus starts a Modbus TCP device whose coil 7 of unit 3 is in use.
func Modbus(t testing.TB) *Device {
	d, listener := newDevice(t, testenv.Object{"model": "modbus", "unit": 3, "channel": 7})
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go d.serveModbus(conn)
		}
	}()
	return d
}

// serveModbus answers frames of a six-byte header, unit, function, coil and value.
func (d *Device) serveModbus(conn net.Conn) {
	defer conn.Close()
	for frame := make([]byte, 12); !d.unplugged(); {
		if _, err := io.ReadFull(conn, frame); err != nil {
			return
		}
		switch request := frame[6:]; {
		case bytes.Equal(request, []byte{3, 1, 0, 7, 0, 1}):
			_, _ = conn.Write(append(frame[:4:4], 0, 4, 3, 1, 1, bit(d.On())))
		case !bytes.HasPrefix(request, []byte{3, 5, 0, 7}):
			d.t.Errorf("the Modbus device was sent % x", frame)
		case d.obey(Command{On: request[4] == 0xff}):
			_, _ = conn.Write(frame)
		default:
			return
		}
	}
}
