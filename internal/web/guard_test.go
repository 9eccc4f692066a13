package web

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const testToken = "sesame"

func TestGuard(t *testing.T) {
	server := &Server{Access: Access{Token: testToken, Hosts: []string{"box.test"}}, Zone: time.UTC}
	guarded := server.guard(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	const bearer, cookie, own = "Authorization: Bearer " + testToken, "Cookie: quoth_token_80=" + testToken, "Origin: http://localhost:80"
	for name, test := range map[string]struct {
		request string
		headers []string
		want    int
	}{
		"no token":                 {"GET localhost:80/", nil, 401},
		"empty bearer":             {"GET localhost:80/", []string{"Authorization: Bearer "}, 401},
		"wrong bearer":             {"GET localhost:80/", []string{"Authorization: Bearer no", cookie}, 401},
		"bearer":                   {"POST localhost:80/api/v1/x", []string{bearer}, 200},
		"cookie":                   {"GET localhost:80/", []string{cookie}, 200},
		"another port's cookie":    {"GET localhost:81/", []string{cookie}, 401},
		"token in an API address":  {"GET localhost:80/api/v1/x?token=" + testToken, nil, 401},
		"stylesheet":               {"GET localhost:80/static/quoth.css", nil, 200},
		"IPv6 loopback":            {"GET [::1]:80/", []string{bearer}, 200},
		"named host":               {"GET BOX.test:80/", []string{bearer}, 200},
		"rebound name":             {"GET other.test:80/", []string{bearer}, 403},
		"name that begins as ours": {"GET localhost.other.test:80/", []string{bearer}, 403},
		"other address":            {"GET 192.0.2.1:80/", []string{bearer}, 403},
		"own form":                 {"POST localhost:80/", []string{cookie, own}, 200},
		"form with no origin":      {"POST localhost:80/", []string{cookie}, 401},
		"other site's form":        {"POST localhost:80/", []string{cookie, "Origin: http://other.test"}, 403},
		"other port's socket":      {"GET localhost:80/live", []string{cookie, "Upgrade: websocket", "Origin: http://localhost:81"}, 403},
		"socket with no origin":    {"GET localhost:80/live", []string{cookie, "Upgrade: websocket"}, 401},
		"other site's image":       {"GET localhost:80/", []string{cookie, "Sec-Fetch-Site: same-site", "Sec-Fetch-Mode: no-cors"}, 403},
		"other site's link":        {"GET localhost:80/", []string{cookie, "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"}, 200},
	} {
		method, address, _ := strings.Cut(test.request, " ")
		request := httptest.NewRequestWithContext(t.Context(), method, "http://"+address, nil)
		for _, header := range test.headers {
			name, value, _ := strings.Cut(header, ": ")
			request.Header.Set(name, value)
		}
		response := httptest.NewRecorder()
		guarded.ServeHTTP(response, request)
		if response.Code != test.want {
			t.Errorf("%s: got %d, want %d", name, response.Code, test.want)
		}
		if response.Header().Get("Content-Security-Policy") != contentPolicy {
			t.Errorf("%s: no content security policy", name)
		}
	}
}

func TestTokenMovesFromTheAddressToACookie(t *testing.T) {
	server := &Server{Access: Access{Token: testToken}, Zone: time.UTC}
	response := httptest.NewRecorder()
	address := "http://localhost:80//other.test/x?view=chat&token=" + testToken
	server.Handler().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, address, nil))
	if got := response.Header().Get("Location"); got != "/other.test/x?view=chat" {
		t.Errorf("redirected to %q", got)
	}
	if got := response.Header().Get("Set-Cookie"); !strings.HasPrefix(got, "quoth_token_80="+testToken) || !strings.Contains(got, "HttpOnly") {
		t.Errorf("cookie is %q", got)
	}
}
